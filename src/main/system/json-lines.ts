import type { Socket } from 'node:net';

/** Room for the snapshot of a full, densely coloured scrollback. */
const MAX_LINE_LENGTH = 128 * 1024 * 1024;

export function sendJsonLine(socket: Socket, message: unknown): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Calls `onMessage` for each line. A line that is too long or is not JSON ends the connection. */
export function readJsonLines(socket: Socket, onMessage: (message: unknown) => void): void {
  let partial = '';
  const refuse = (message: string) => {
    sendJsonLine(socket, { id: 0, error: { code: 'invalid', message } });
    socket.removeAllListeners('data').destroySoon();
  };
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        return refuse('Each line must be one JSON value.');
      }
      onMessage(message);
    }
    if (partial.length > MAX_LINE_LENGTH) refuse(`A message is longer than ${MAX_LINE_LENGTH} characters.`);
  });
}
