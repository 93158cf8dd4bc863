import { createStore } from 'zustand/vanilla';
import type { ApiEvents, ApiMethods } from '../../shared/api.ts';
import { type DesktopBridge, WEB_PROTOCOL, WEB_SOCKET_PATH } from '../../shared/bridge.ts';
import { ReinsError } from '../../shared/errors.ts';
import { type RpcCall, RpcClient } from '../../shared/rpc.ts';

declare global {
  interface Window {
    reins?: DesktopBridge;
  }
}

const RETRY_MS = 1000;
const PROBE_TIMEOUT_MS = 5000;
const TOKEN_KEY = 'reins-token';
const LOST = 'The connection to Reins is lost.';

export type ConnectionStatus = 'connecting' | 'open' | 'lost' | 'no-token' | 'wrong-token';

const bridge = window.reins;
const reconnectListeners = new Set<() => void>();
let socket: WebSocket | undefined;
let wasOpen = false;

export const isDesktop = bridge !== undefined;
export const connection = createStore<ConnectionStatus>(() => (isDesktop ? 'open' : 'connecting'));
export const api = new RpcClient<ApiMethods, ApiEvents>(
  bridge ? (call) => bridge.send(call) : sendOverSocket,
);

/** The host forgets a connection's views and subscriptions, so their owners set them up again here. */
export function onReconnect(listener: () => void): () => void {
  reconnectListeners.add(listener);
  return () => reconnectListeners.delete(listener);
}

/** Nothing is queued: keys typed at a dead connection must not reach an agent minutes later. */
function sendOverSocket(call: RpcCall): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(call));
  else if (call.id !== undefined) throw new ReinsError('disconnected', LOST);
}

function tokenInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('token');
}

/** Moves the token out of the address, where it would end up in bookmarks and screenshots. */
function takeToken(): string | null {
  const token = tokenInAddress();
  if (token !== null) {
    sessionStorage.setItem(TOKEN_KEY, token);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY);
}

function retry(token: string): void {
  connection.setState('lost');
  setTimeout(connect, RETRY_MS, token);
}

/** A WebSocket never says why it was refused, so a plain request tells a wrong token from an absent host. */
async function connect(token: string): Promise<void> {
  const response = await fetch(WEB_SOCKET_PATH, {
    headers: { authorization: `Bearer ${encodeURIComponent(token)}` },
    signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
  }).catch(() => null);
  if (response?.status === 401) return connection.setState('wrong-token');
  if (!response?.ok) return retry(token);

  socket = new WebSocket(WEB_SOCKET_PATH, [WEB_PROTOCOL, token]);
  socket.onmessage = (event) => api.receive(JSON.parse(event.data));
  socket.onopen = () => {
    connection.setState('open');
    if (wasOpen) for (const listener of [...reconnectListeners]) listener();
    wasOpen = true;
  };
  socket.onclose = () => {
    api.disconnect(LOST);
    retry(token);
  };
}

if (bridge) {
  bridge.onMessage((message) => api.receive(message));
} else {
  const token = takeToken();
  if (token) void connect(token);
  else connection.setState('no-token');
  // Pasting a new address into this tab changes only the fragment, which loads no page.
  addEventListener('hashchange', () => tokenInAddress() !== null && location.reload());
}
