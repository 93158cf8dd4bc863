/** Prompts that tell the mock model what to do. Any other prompt gets `answerTo(prompt)`. */
export const ask = {
  /** `count` lines, each `numberedLine(n)`. */
  lines: (count) => `mock:lines ${count}`,
  /** A shell command that opens a permission dialog, then `TOOL_FINISHED`. */
  shell: (command) => `mock:shell ${command}`,
  /** A call to a tool of the MCP server `reins`, then `TOOL_FINISHED`. */
  mcp: (tool, input) => `mock:mcp ${tool} ${JSON.stringify(input)}`,
  /** A call to the CLI's own tool `name`, then `TOOL_FINISHED`. */
  tool: (name, input) => `mock:tool ${name} ${JSON.stringify(input)}`,
  /** A subagent that is given `prompt`, then `TOOL_FINISHED`. */
  subagent: (prompt) => `mock:subagent ${prompt}`,
  /** Nothing until `model.release(key)`, then whatever `prompt` gets. */
  hold: (key, prompt = 'released') => `mock:hold ${key} ${prompt}`,
  /** An API error with the message `API_ERROR`. */
  error: () => 'mock:error',
  /** The refusal of a subscription whose usage limit resets at a time, in milliseconds. */
  limit: (resetsAt) => `mock:limit ${resetsAt}`,
  /** The answer `text`, word for word. */
  say: (text) => `mock:say ${text}`,
};

export const TOOL_FINISHED = 'The tool has finished.';
export const API_ERROR = 'The mock model refused.';
export const TITLE = 'Mock title';

export const numberedLine = (n) => `line-${String(n).padStart(4, '0')}`;

/** Short enough not to wrap, and never part of the prompt, so finding it on a screen proves an answer. */
export const answerTo = (prompt) =>
  `Heard ${prompt
    .replace(/[^A-Za-z0-9]+/g, ' ')
    .trim()
    .slice(0, 30)
    .trim()}.`;

/** The call that a reply makes. Each CLI joins the names of an MCP server and its tool in its own way. */
export function toolCall({ shell, mcp, tool }, shellTool, offered = []) {
  if (shell) return { name: shellTool, input: { command: shell, description: 'Run the command' } };
  if (!mcp) return tool;
  const name = offered.find((name) => name.includes('reins') && name.endsWith(mcp.name));
  return { name: name ?? `mcp__reins__${mcp.name}`, input: mcp.input };
}

/** Chooses the reply to a request: one of `text`, `shell`, `mcp`, `tool`, `subagent` or `error`, and perhaps `hold`. */
export function chooseReply({ prompt, toolResult }) {
  if (toolResult !== undefined) return { text: TOOL_FINISHED };
  const [, verb, rest] = /^mock:(\w+) ?(.*)$/s.exec(prompt.trim()) ?? [];
  const [, word, tail] = /^(\S*) ?(.*)$/s.exec(rest ?? '');
  switch (verb) {
    case 'lines':
      return { text: Array.from({ length: Number(word) }, (_, i) => numberedLine(i + 1)).join('\n') };
    case 'shell':
      return { shell: rest };
    case 'mcp':
      return { mcp: { name: word, input: JSON.parse(tail) } };
    case 'tool':
      return { tool: { name: word, input: JSON.parse(tail) } };
    case 'subagent':
      return { subagent: rest };
    case 'hold':
      return { ...chooseReply({ prompt: tail }), hold: word };
    case 'error':
      return { error: API_ERROR };
    case 'limit':
      return { error: API_ERROR, resetsAt: Math.floor(Number(word) / 1000) };
    case 'say':
      return { text: rest };
    default:
      return { text: answerTo(prompt) };
  }
}
