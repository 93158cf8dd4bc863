import type { McpEndpoint } from '@reins/harness-sdk';
import type { CallbackRequest, CallbackResponse } from '../keeper/protocol.ts';
import type { KeeperPool } from '../keepers/keeper-pool.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Log } from '../system/log.ts';
import { SESSION_ENV } from '../system/session-env.ts';
import { bearerToken, hashToken } from '../system/tokens.ts';

const MCP_PATH = '/mcp';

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

/** Answers the HTTP requests that agents make of their keeper's address. */
export function relayCallbacks(keepers: KeeperPool, sessions: SessionList, version: string, log: Log): void {
  keepers.connected.on((rpc) =>
    rpc.on('callback', async (call) => {
      const response = await answerCallback(sessions, version, call).catch((error) => {
        log('Answering an agent', error);
        return refusal(500, 'Reins failed to answer.');
      });
      rpc.notify('callbackResponse', { request: call.request, response });
    }),
  );
}

/** A launch's token opens that session's tools, until the launch ends. */
async function answerCallback(
  sessions: SessionList,
  version: string,
  request: CallbackRequest,
): Promise<CallbackResponse> {
  if (request.headers.origin !== undefined) return refusal(403, 'Web pages may not call this address.');
  if (request.path !== MCP_PATH) return refusal(404, 'There is nothing at this path.');
  const tokenHash = hashToken(bearerToken(request.headers.authorization));
  const session = sessions.live().find(({ record }) => record.launch.tokenHash === tokenHash);
  if (!session) return refusal(401, 'The token is not that of a running session.');
  if (request.method !== 'POST') return refusal(405, 'Only POST is supported.');
  // Loaded on first use, which keeps the MCP SDK out of start-up.
  const { serveMcp } = await import('./mcp-server.ts');
  return serveMcp(session, version, request);
}
