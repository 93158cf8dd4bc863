import { permissionAnswer, type ReplyAdapter, showCall, stringAt, turnReview } from '@reins/harness-sdk';

/** What it grants lasts beyond one call. */
const TERMINAL_ONLY = 'request_permissions';

export const reply: ReplyAdapter = {
  // The config key for guidance would replace the user's own, and is ignored on resume.
  guidance: (text) => ({
    event: 'SessionStart',
    answer: { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } },
  }),

  approval: {
    event: 'PermissionRequest',
    // The hook comes before the automatic reviewer, and would hold it up.
    exceptUnder: ['auto'],
    request(payload) {
      const tool = stringAt(payload, 'tool_name');
      if (tool === undefined || tool === TERMINAL_ONLY) return undefined;
      const call = showCall(tool, payload.tool_input);
      return {
        call: tool === 'apply_patch' ? { ...call, format: 'diff' } : call,
        folder: stringAt(payload, 'cwd'),
        hasDialog: false,
      };
    },
    answer: permissionAnswer,
  },
  review: turnReview,
};
