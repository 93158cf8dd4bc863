import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { readJsonLines, sendJsonLine } from '../system/json-lines.ts';
import { addressToListenOn } from '../system/socket-address.ts';
import type { Connect } from './connection.ts';

/** A client that has stopped reading is dropped once this much waits for it. */
export const MAX_UNREAD_BYTES = 256 * 1024 * 1024;

/** The socket for the `reins` command. The caller holds the host lock, so an existing socket is a dead one. */
export async function listenForCommands(path: string, connect: Connect): Promise<Server> {
  const server = createServer((socket) => {
    const connection = connect({ via: 'socket' }, (message) =>
      socket.writableLength > MAX_UNREAD_BYTES ? socket.destroy() : sendJsonLine(socket, message),
    );
    readJsonLines(socket, connection.receive);
    // Every error is followed by `close`.
    socket.on('error', () => {}).on('close', connection.close);
  });
  rmSync(path, { force: true });
  await once(server.listen(addressToListenOn(path)), 'listening');
  chmodSync(path, 0o600);
  return server;
}
