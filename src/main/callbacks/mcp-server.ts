import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import type { ToolCall } from '../agent-tools/tool-call.ts';
import { TOOLS, type ToolParts } from '../agent-tools/tools.ts';
import type { CallbackRequest, CallbackResponse } from '../keeper/protocol.ts';

export interface ServerParts extends ToolParts {
  version: string;
}

function createServer(parts: ServerParts, call: ToolCall): McpServer {
  // The list never changes, which spares clients a stream that the relay could not hold open.
  const server = new McpServer(
    { name: 'reins', version: parts.version },
    { capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, { description, input, run }] of Object.entries(TOOLS)) {
    server.registerTool(name, { description, inputSchema: input }, async (checked) => {
      const result = await run(checked as never, call, parts);
      return {
        content: [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) }],
      };
    });
  }
  return server;
}

export async function serveMcp(
  parts: ServerParts,
  call: ToolCall,
  { path, headers, body }: CallbackRequest,
): Promise<CallbackResponse> {
  const handler = createMcpHandler(() => createServer(parts, call), { maxSubscriptions: 0 });
  try {
    const response = await handler.fetch(
      new Request(`http://127.0.0.1${path}`, { method: 'POST', headers, body }),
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
