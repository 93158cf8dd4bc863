import { randomUUID } from 'node:crypto';
import { toolCall } from './script.ts';

/** What a CLI adds to the user's side of the conversation by itself. */
const INJECTED =
  /<(system[-_]reminder|current_datetime|reminder|system_notification|mode_changed_notice)>.*?<\/\1>\s*/gs;

const texts = (content) =>
  typeof content === 'string' ? [content] : content.flatMap(({ text }) => text ?? []);

function delta(reply, body) {
  if (reply.text !== undefined) return { content: reply.text };
  const offered = (body.tools ?? []).map((tool) => tool.function?.name ?? tool.custom.name);
  const { name, input } = reply.subagent
    ? { name: 'task', input: { description: 'Side task', prompt: reply.subagent, subagent_type: 'general' } }
    : toolCall(reply, 'bash', offered);
  const call = { name, arguments: JSON.stringify(input) };
  return { tool_calls: [{ index: 0, id: `call_${randomUUID()}`, type: 'function', function: call }] };
}

/** OpenAI's Chat Completions API, as OpenCode, Pi and Copilot speak it. */
export const chatApi = {
  cli: (headers) => /^(opencode|pi)\b/.exec(headers['user-agent'])?.[1] ?? 'copilot',

  isTitleRequest: (body) => !body.tools?.length,

  title: (title) => title,

  /** The user's side of the conversation, in order, as `{ prompt }` and `{ toolResult }`. */
  inputs: (body) =>
    body.messages.flatMap(({ role, content }) => {
      if (role === 'tool') return { toolResult: JSON.stringify(content) };
      if (role !== 'user') return [];
      return texts(content)
        .map((text) => ({ prompt: text.replace(INJECTED, '').trim() }))
        .filter(({ prompt }) => prompt);
    }),

  events(reply, body, { input, cacheRead, output }) {
    const chunk = {
      id: `chatcmpl-${randomUUID()}`,
      object: 'chat.completion.chunk',
      created: 1,
      model: body.model,
    };
    const usage = {
      prompt_tokens: input + cacheRead,
      prompt_tokens_details: { cached_tokens: cacheRead },
      completion_tokens: output,
      total_tokens: input + cacheRead + output,
    };
    const finish_reason = reply.text === undefined ? 'tool_calls' : 'stop';
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta(reply, body) } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
  },

  whole: ([first, last]) => ({
    ...last,
    object: 'chat.completion',
    choices: [{ index: 0, message: first.choices[0].delta, finish_reason: last.choices[0].finish_reason }],
  }),

  end: 'data: [DONE]\n\n',
};
