import { type JsonObject, type ReplyAdapter, showCall, stringAt } from '@reins/harness-sdk';

/** The TUI plugin passes the answer to OpenCode's server, under the id of the request. */
export const reply: ReplyAdapter = {
  approval: {
    event: 'permission',
    request(payload) {
      const permission = stringAt(payload, 'permission');
      const tool = stringAt(payload, 'tool');
      if (permission === undefined || tool === undefined) return undefined;
      // A patch may also move and delete files, so it is shown as it stands.
      const diff = tool === 'apply_patch' ? undefined : stringAt(payload, 'metadata', 'diff');
      const file = stringAt(payload, 'metadata', 'filepath') ?? null;
      // One call may ask twice, as for a folder outside the project and then for its command.
      const name = permission === tool ? tool : `${tool} (${permission})`;
      return {
        call:
          diff === undefined
            ? showCall(name, payload.input, tool === 'apply_patch' ? 'patchText' : 'command')
            : { tool: name, description: file, text: diff, format: 'diff' },
        hasDialog: true,
      };
    },
    answer: (decision): JsonObject =>
      decision.approved ? { reply: 'once' } : { reply: 'reject', message: decision.message },
  },
  // Nothing can hold OpenCode back as it stops.
  review: { events: { edit: 'edit' }, answer: (_, text) => ({ text }) },
};
