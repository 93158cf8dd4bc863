import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { WEB_PROTOCOL, WEB_SOCKET_PATH } from '../../shared/bridge.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Connect } from '../api/connection.ts';
import { MAX_UNREAD_BYTES } from '../api/control-socket.ts';
import type { Credentials, Gate } from '../api/gate.ts';
import { bearerToken } from '../system/tokens.ts';
import { staticFile } from './static-files.ts';

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export interface WebParts {
  gate: Gate;
  connect: Connect;
  changed(): void;
}

export interface WebServer {
  host: string;
  port: number;
  browsers(): number;
  disconnectAll(): void;
  close(): void;
}

export async function startWebServer(parts: WebParts, port: number, host: string): Promise<WebServer> {
  const { gate } = parts;
  const server = createServer((request, response) => void answerRequest(parts, request, response));
  const sockets = new WebSocketServer({
    noServer: true,
    path: WEB_SOCKET_PATH,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: () => WEB_PROTOCOL,
    verifyClient: ({ req }, done) => {
      const problem = refusalOf(gate, socketCredentials(req));
      done(problem === undefined, 401, problem);
    },
  });
  server.on('upgrade', (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (client) => converse(parts, client, request)),
  );

  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new ReinsError('refused', `Reins cannot listen on ${host} port ${port}: ${messageOf(error)}`);
  }
  gate.allowHostName(host);
  return {
    host,
    port: (server.address() as AddressInfo).port,
    browsers: () => sockets.clients.size,
    disconnectAll() {
      for (const client of sockets.clients) client.terminate();
    },
    close: () => server.close().closeAllConnections(),
  };
}

function credentials({ headers }: IncomingMessage, token: string): Credentials {
  return { via: 'browser', token, host: headers.host, origin: headers.origin };
}

function socketCredentials(request: IncomingMessage): Credentials {
  return credentials(request, request.headers['sec-websocket-protocol']?.split(',')[1]?.trim() ?? '');
}

function refusalOf(gate: Gate, caller: Credentials): string | undefined {
  try {
    gate.admit(caller);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function answerRequest(
  parts: WebParts,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const refuse = (status: number, text: string) =>
    void response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
  const [pathname = '/'] = (request.url ?? '/').split('?');
  if (!parts.gate.acceptsHost(request.headers.host))
    return refuse(403, 'Reins does not answer to that host name.');
  if (pathname === WEB_SOCKET_PATH) {
    const problem = refusalOf(parts.gate, credentials(request, bearerToken(request.headers.authorization)));
    return problem === undefined ? void response.writeHead(204).end() : refuse(401, problem);
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') return refuse(405, 'Only GET is supported.');
  const { status, headers, body } = staticFile(pathname);
  response.writeHead(status, headers).end(body);
}

function converse({ connect, changed }: WebParts, client: WebSocket, request: IncomingMessage): void {
  const connection = connect(socketCredentials(request), (message) =>
    client.bufferedAmount > MAX_UNREAD_BYTES ? client.terminate() : client.send(JSON.stringify(message)),
  );
  client.on('message', (data) => {
    // Messages that were on their way when access was revoked.
    if (client.readyState !== client.OPEN) return;
    let message: unknown;
    try {
      message = JSON.parse(String(data));
    } catch {
      return client.close(1007, 'Each message must be one JSON value.');
    }
    connection.receive(message);
  });
  // Every error is followed by `close`.
  client
    .on('error', () => {})
    .on('close', connection.close)
    .on('close', changed);
  changed();
}
