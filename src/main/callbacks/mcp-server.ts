import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { CallbackRequest, CallbackResponse } from '../keeper/protocol.ts';
import type { Session } from '../sessions/session.ts';
import { MAX_TITLE_LENGTH } from '../status/observer.ts';
import { plainLine } from '../status/plain-text.ts';

/** The tools act on the calling session and on no other. */
function createServer(session: Session, version: string): McpServer {
  // The list never changes, which spares clients a stream that the relay could not hold open.
  const server = new McpServer(
    { name: 'reins', version },
    { capabilities: { tools: { listChanged: false } } },
  );
  server.registerTool(
    'set_title',
    {
      description:
        "Sets this session's title in the user's list of agents. Use it when asked to, or when the task " +
        'has changed and a new title would help the user find it.',
      inputSchema: z.object({ title: z.string().trim().min(1).describe('A few words that name the task.') }),
    },
    ({ title }) => {
      const { titles } = session.record;
      session.change(() => {
        titles.agent = plainLine(title, MAX_TITLE_LENGTH);
      });
      const text = titles.user
        ? 'The user has named this session, and their title stays.'
        : 'The title is set.';
      return { content: [{ type: 'text', text }] };
    },
  );
  return server;
}

export async function serveMcp(
  session: Session,
  version: string,
  call: CallbackRequest,
): Promise<CallbackResponse> {
  const handler = createMcpHandler(() => createServer(session, version), { maxSubscriptions: 0 });
  try {
    const { headers, body } = call;
    const response = await handler.fetch(
      new Request(`http://127.0.0.1${call.path}`, { method: 'POST', headers, body }),
    );
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: await response.text(),
    };
  } finally {
    await handler.close();
  }
}
