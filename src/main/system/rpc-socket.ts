import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { ReinsError } from '../../shared/errors.ts';
import { type MethodTable, RpcClient, type RpcMessage } from '../../shared/rpc.ts';
import { readJsonLines, sendJsonLine } from './json-lines.ts';
import { addressToConnectTo } from './socket-address.ts';

export interface RpcSocket<Methods extends MethodTable<Methods>, Events> {
  rpc: RpcClient<Methods, Events>;
  socket: Socket;
}

/** Connects to a local socket, or returns nothing if no process listens there. `peer` names it in errors. */
export async function connectRpc<Methods extends MethodTable<Methods>, Events>(
  path: string,
  peer: string,
): Promise<RpcSocket<Methods, Events> | undefined> {
  const address = addressToConnectTo(path);
  if (!address) return undefined;
  const socket = connect(address);
  try {
    await once(socket, 'connect');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED' || code === 'ECONNRESET') return undefined;
    throw error;
  }
  const gone = `The connection to ${peer} was lost.`;
  const rpc = new RpcClient<Methods, Events>((call) => {
    if (!socket.writable && call.id !== undefined) throw new ReinsError('disconnected', gone);
    sendJsonLine(socket, call);
  });
  readJsonLines(socket, (message) => rpc.receive(message as RpcMessage));
  // Every error is followed by `close`, which is where it is handled.
  socket.on('error', () => {}).on('close', () => rpc.disconnect(gone));
  return { rpc, socket };
}
