import {
  isJsonObject,
  type JsonObject,
  listAt,
  type ReplyAdapter,
  showCall,
  showEdit,
  stringAt,
  type ToolCall,
} from '@reins/harness-sdk';

function callOf(tool: string, input: JsonObject): ToolCall {
  if (tool === 'write') {
    const { path, content: after, ...rest } = input;
    return showEdit(tool, path, [{ after }], rest);
  }
  if (tool !== 'edit' || listAt(input, 'edits').length === 0) return showCall(tool, input);
  const { path, edits: _shown, ...rest } = input;
  const changes = listAt(input, 'edits').map((edit) => ({
    before: stringAt(edit, 'oldText'),
    after: stringAt(edit, 'newText'),
  }));
  return showEdit(tool, path, changes, rest);
}

/** The extension asks in the terminal and through the hook at once, and takes the first answer. */
export const reply: ReplyAdapter = {
  approval: {
    event: 'permission',
    request: ({ tool, input }) =>
      typeof tool === 'string' && isJsonObject(input)
        ? { call: callOf(tool, input), hasDialog: true }
        : undefined,
    answer: (decision) => decision,
  },
  review: { events: { edit: 'edit', stop: 'stop' }, answer: (_, text) => ({ text }) },
};
