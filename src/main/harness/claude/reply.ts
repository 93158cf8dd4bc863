import {
  isJsonObject,
  type JsonObject,
  permissionAnswer,
  type ReplyAdapter,
  showCall,
  showEdit,
  stringAt,
  type ToolCall,
  turnReview,
} from '@reins/harness-sdk';

/** Their dialogs take more than yes or no: an answer, or the mode to go on in. */
const TERMINAL_ONLY = ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'];
const READING = ['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'ToolSearch'];

function callIn(payload: JsonObject): ToolCall | undefined {
  const tool = stringAt(payload, 'tool_name');
  const input = payload.tool_input;
  if (tool === undefined || TERMINAL_ONLY.includes(tool) || !isJsonObject(input)) return undefined;
  if (tool === 'Edit') {
    const { file_path, old_string: before, new_string: after, ...rest } = input;
    return showEdit(tool, file_path, [{ before, after }], rest);
  }
  if (tool === 'Write') {
    const { file_path, content: after, ...rest } = input;
    return showEdit(tool, file_path, [{ after }], rest);
  }
  return showCall(tool, input);
}

export const reply: ReplyAdapter = {
  approval: {
    event: 'PermissionRequest',
    request(payload) {
      const call = callIn(payload);
      // A subagent in the background asks its hooks first, and the terminal only after them.
      const hasDialog = stringAt(payload, 'agent_id') === undefined;
      return call && { call, folder: stringAt(payload, 'cwd'), hasDialog };
    },
    answer: permissionAnswer,
    ran: (event, payload) => (event === 'PostToolUse' ? callIn(payload) : undefined),
  },
  review: { ...turnReview, onlyReads: (payload) => READING.includes(stringAt(payload, 'tool_name') ?? '') },
};
