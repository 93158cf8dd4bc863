import { setTimeout as sleep } from 'node:timers/promises';
import type { McpEndpoint } from '@reins/harness-sdk';
import { isDisconnection } from '../../shared/errors.ts';
import type { CallbackRequest, CallbackResponse } from '../keeper/protocol.ts';
import type { KeeperPool } from '../keepers/keeper-pool.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import { SESSION_ENV } from '../system/session-env.ts';
import { bearerToken, hashToken } from '../system/tokens.ts';
import type { ServerParts } from './mcp-server.ts';

const MCP_PATH = '/mcp';
/** Of one session. The keeper's connections are shared by all. */
const MAX_OPEN_CALLS = 16;
/** How long a quit waits for calls that are under way. */
const LAST_RESULTS_MS = 2000;

export function mcpEndpoint(callbackUrl: string): McpEndpoint {
  return { name: 'reins', url: new URL(MCP_PATH, callbackUrl).href, tokenEnv: SESSION_ENV.token };
}

function refusal(status: number, message: string): CallbackResponse {
  return {
    status,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ error: message }),
  };
}

interface EndpointParts extends ServerParts {
  keepers: KeeperPool;
  log: Log;
  sessions: SessionList;
}

/**
 * Answers the HTTP requests that agents make of their keeper's address. The function that it returns ends every
 * wait, and resolves once the agents have their results.
 */
export function relayCallbacks(parts: EndpointParts): () => Promise<unknown> {
  const { keepers, sessions, log } = parts;
  const open = new Set<{ caller: Session; release: AbortController; arrived: Promise<boolean> }>();

  /** A launch's token opens that session's tools, until the launch ends. */
  async function answer(request: CallbackRequest, arrived: Promise<boolean>): Promise<CallbackResponse> {
    if (request.headers.origin !== undefined) return refusal(403, 'Web pages may not call this address.');
    if (request.path !== MCP_PATH) return refusal(404, 'There is nothing at this path.');
    const tokenHash = hashToken(bearerToken(request.headers.authorization));
    const caller = sessions.live().find(({ record }) => record.launch.tokenHash === tokenHash);
    if (!caller) return refusal(401, 'The token is not that of a running session.');
    if (request.method !== 'POST') return refusal(405, 'Only POST is supported.');

    const others = [...open].filter((call) => call.caller === caller);
    // Any wait may end early, so it does not matter which of them is meant.
    if (request.body.includes('"notifications/cancelled"')) for (const { release } of others) release.abort();
    if (others.length >= MAX_OPEN_CALLS) return refusal(429, `${MAX_OPEN_CALLS} calls are open already.`);
    const call = { caller, release: new AbortController(), arrived };
    const close = () => open.delete(call);
    open.add(call);
    arrived.then(close, close);
    // Loaded on first use, which keeps the MCP SDK out of start-up.
    const { serveMcp } = await import('./mcp-server.ts');
    caller.refresh();
    return serveMcp(parts, { caller, abort: call.release.signal, arrived }, request);
  }

  keepers.connected.on((rpc) =>
    rpc.on('callback', async (request) => {
      const { promise: arrived, resolve } = Promise.withResolvers<boolean>();
      arrived.catch((error) => isDisconnection(error) || log('Passing an answer to an agent', error));
      const response = await answer(request, arrived).catch((error) => {
        log('Answering an agent', error);
        return refusal(500, 'Reins failed to answer.');
      });
      resolve(rpc.call('callbackResponse', { request: request.request, response }));
    }),
  );

  return () => {
    for (const { release } of open) release.abort();
    const results = Promise.allSettled([...open].map(({ arrived }) => arrived));
    return Promise.race([results, sleep(LAST_RESULTS_MS)]);
  };
}
