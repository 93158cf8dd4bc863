import { randomUUID } from 'node:crypto';
import { toolCall } from './script.ts';

/** What the CLI adds to the user's side of the conversation by itself. */
const INJECTED = /^\s*(<(environment_context|turn_aborted|subagent_notification)>|# AGENTS\.md)/;

/** Current models call tools from a script. */
const script = (tool, input) => ({
  type: 'custom_tool_call',
  call_id: `call_${randomUUID()}`,
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

function outputItem(reply) {
  if (reply.mcp || reply.tool) {
    const { name, input } = toolCall(reply);
    return script(name, input);
  }
  if (reply.shell) {
    return script('exec_command', {
      cmd: reply.shell,
      sandbox_permissions: 'require_escalated',
      justification: 'Run the command',
    });
  }
  if (reply.subagent) {
    const input = JSON.stringify({ task_name: 'side_task', message: reply.subagent, fork_turns: 'none' });
    return {
      type: 'function_call',
      call_id: `call_${randomUUID()}`,
      namespace: 'collaboration',
      name: 'spawn_agent',
      arguments: input,
    };
  }
  const content = [{ type: 'output_text', text: reply.text }];
  return { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content };
}

/** OpenAI's Responses API, as Codex speaks it. */
export const responsesApi = {
  cli: () => 'codex',

  isTitleRequest: (body) => Boolean(body.text?.format),

  title: (title) => JSON.stringify({ title }),

  /** The user's side of the conversation, in order, as `{ prompt }` and `{ toolResult }`. */
  inputs: (body) =>
    body.input.flatMap((item) => {
      if (item.type?.endsWith('_call_output')) return { toolResult: JSON.stringify(item.output) };
      // A subagent's task.
      const task = item.type === 'agent_message' && item.content.at(-1).encrypted_content;
      if (task) return { prompt: task };
      if (item.role !== 'user') return [];
      return item.content
        .filter(({ text }) => text && !INJECTED.test(text))
        .map(({ text }) => ({ prompt: text }));
    }),

  events(reply, _body, { input, cacheRead, output }) {
    const id = `resp_${randomUUID()}`;
    const usage = {
      input_tokens: input + cacheRead,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      total_tokens: input + cacheRead + output,
    };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: outputItem(reply) },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};
