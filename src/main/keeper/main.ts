import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { messageOf } from '../../shared/errors.ts';
import { addressToListenOn } from '../system/socket-address.ts';
import { CallbackRelay } from './callback-relay.ts';
import { Keeper } from './keeper.ts';
import { logFault } from './log.ts';

/** Leaves a new socket with mode 0600 from its first moment. */
const PRIVATE_UMASK = 0o177;

async function start(socketPath: string, generation: string): Promise<void> {
  const relay = new CallbackRelay();
  const callbackUrl = await relay.listen();
  const keeper = new Keeper({ generation, relay, callbackUrl, quit: () => process.exit(0) });

  const server = createServer((socket) => keeper.connect(socket));
  const umask = process.umask(PRIVATE_UMASK);
  server.listen(addressToListenOn(socketPath));
  // Programs inherit the umask, and must get the user's.
  process.umask(umask);
  await once(server, 'listening');
  process.on('exit', () => rmSync(socketPath, { force: true }));

  // Ending would hang up every program, which is worse than any fault that one terminal can cause.
  process.on('uncaughtException', logFault);
  process.on('SIGHUP', () => {});
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, () => void keeper.saveAll().finally(() => process.exit(0)));
  }
  process.stdout.write('listening\n');
}

// Whoever started the keeper may be long gone, with its end of these pipes.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

const [socketPath, generation] = process.argv.slice(2);
if (!socketPath || !generation) {
  console.error('Usage: keeper.cjs <socket path> <generation>');
  process.exit(2);
}
start(socketPath, generation).catch((error) => {
  console.error(`The keeper could not start: ${messageOf(error)}`);
  process.exit(1);
});
