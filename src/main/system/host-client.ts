import { once } from 'node:events';
import type { ApiEvents, ApiMethods } from '../../shared/api.ts';
import { isDisconnection } from '../../shared/errors.ts';
import type { DataFolder } from './data-folder.ts';
import { connectRpc, type RpcSocket } from './rpc-socket.ts';

export type HostClient = RpcSocket<ApiMethods, ApiEvents>;

/** Returns nothing if no host is listening. */
export function connectToHost(data: DataFolder): Promise<HostClient | undefined> {
  return connectRpc<ApiMethods, ApiEvents>(data.hostSocket, 'Reins');
}

/** Resolves once the host has gone. */
export async function quitHost({ rpc, socket }: HostClient, stopAll: boolean): Promise<void> {
  const closed = once(socket, 'close').catch(() => {});
  await rpc.call('host.quit', { stopAll }).catch((error) => {
    if (!isDisconnection(error)) throw error;
  });
  await closed;
}
