import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import { checkDatabase } from '../store/database.ts';
import { tryHostLock } from '../store/host-lock.ts';
import { type DataFolder, prepareDataFolder } from '../system/data-folder.ts';
import { connectToHost, quitHost } from '../system/host-client.ts';

const CLAIM_LIMIT_MS = 20_000;
const RETRY_MS = 25;

export interface Claim {
  release(): void;
}

/**
 * Becomes the one host of a data folder, or returns nothing if another stays. With `takeOver`, a windowless
 * host is asked to leave, which its agents do not notice.
 */
export async function claimDataFolder(data: DataFolder, takeOver: boolean): Promise<Claim | undefined> {
  checkDatabase(data.database);
  prepareDataFolder(data);
  const deadline = AbortSignal.timeout(CLAIM_LIMIT_MS);
  const expired = new Promise<void>((resolve) => deadline.addEventListener('abort', () => resolve()));
  while (!deadline.aborted) {
    const lock = tryHostLock(join(data.root, 'host.lock'));
    if (lock) return lock;
    if (await Promise.race([holderStays(data, takeOver), expired])) return undefined;
    await sleep(RETRY_MS);
  }
  throw new ReinsError(
    'refused',
    `Another Reins holds ${data.root} and does not answer. End that process first.`,
  );
}

async function holderStays(data: DataFolder, takeOver: boolean): Promise<boolean> {
  const holder = await connectToHost(data);
  // It is still starting, or already leaving.
  if (!holder) return false;
  try {
    const { kind } = await holder.rpc.call('host.status', {});
    if (!takeOver || kind === 'desktop') return true;
    await quitHost(holder, false);
  } catch (error) {
    if (!isDisconnection(error)) throw error;
  } finally {
    holder.socket.destroy();
  }
  return false;
}
