import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

/** The MCP server as a fake agent's present launch has it. `call` gives a tool's text, or throws its error. */
export async function toolsOf(agent) {
  const { args, env } = await agent.seen();
  const config = args.find((arg) => arg.startsWith('--mcp-config=')).replace('--mcp-config=', '');
  const { url } = JSON.parse(readFileSync(config, 'utf8')).mcpServers.reins;
  const headers = { authorization: `Bearer ${env.REINS_TOKEN}` };
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

  async function call(name, input = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  return { url, headers, call, json: async (name, input) => JSON.parse(await call(name, input)) };
}
