import { randomUUID } from 'node:crypto';
import { toolCall } from './script.ts';

const blocks = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

/** What the CLI adds to the user's side of the conversation by itself. */
const INJECTED = /^\s*<(system-reminder|local-command-\w+|command-name)>|^\[Request interrupted/;

function contentBlock(reply) {
  if (reply.text !== undefined) {
    return [
      { type: 'text', text: '' },
      { type: 'text_delta', text: reply.text },
    ];
  }
  const { name, input } = reply.subagent
    ? {
        name: 'Agent',
        input: { description: 'Side task', prompt: reply.subagent, subagent_type: 'general-purpose' },
      }
    : toolCall(reply, 'Bash');
  return [
    { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ];
}

/** Anthropic's Messages API, as Claude Code speaks it. */
export const messagesApi = {
  cli: () => 'claude',

  writesCache: true,

  isTitleRequest: (body) => !body.tools?.length,

  title: (title) => JSON.stringify({ title }),

  /** The user's side of the conversation, in order, as `{ prompt }` and `{ toolResult }`. */
  inputs: (body) =>
    body.messages
      .filter(({ role }) => role === 'user')
      .flatMap(blocks)
      .flatMap((block) => {
        if (block.type === 'tool_result') return { toolResult: JSON.stringify(block.content) };
        return block.type === 'text' && !INJECTED.test(block.text) ? { prompt: block.text } : [];
      }),

  events(reply, body, { input, cacheRead, cacheWrite, output }) {
    const [block, delta] = contentBlock(reply);
    const usage = {
      input_tokens: input,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
      output_tokens: output,
    };
    const message = {
      id: `msg_${randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [],
      usage: { ...usage, output_tokens: 1 },
    };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: block.type === 'text' ? 'end_turn' : 'tool_use' },
        usage,
      },
      { type: 'message_stop' },
    ];
  },
};
