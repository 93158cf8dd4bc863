import type { RpcCall, RpcMessage } from './rpc.ts';

/** The one IPC channel between the window and main. */
export const IPC_CHANNEL = 'reins';

/** What the preload script exposes as `window.reins`. A browser has no such object. */
export interface DesktopBridge {
  send(call: RpcCall): void;
  onMessage(listener: (message: RpcMessage) => void): void;
  /** Where a dropped or pasted file is on this machine. Empty if it is not on disk. */
  pathOf(file: object): string;
}

/**
 * A browser finds its token in the address, as `#token=…`, and opens a WebSocket at this path with the
 * subprotocols `[WEB_PROTOCOL, token]`. Each text message is one JSON call or message. A GET of the same
 * path with `Authorization: Bearer <token>` answers 204, or 401 for a wrong token.
 */
export const WEB_SOCKET_PATH = '/api';
export const WEB_PROTOCOL = 'reins';
