import type { InputAdapter, ObserveAdapter } from '@reins/harness-sdk';

export const observe: ObserveAdapter = {
  title: (title) => ({ name: title.replace(/^[\w.-]+@[\w.-]+: ?/, '') }),

  screen({ screen, foreground }) {
    if (foreground === 'job') return { state: 'working' };
    // Line editors turn bracketed paste on at the prompt. Plainer shells only leave the cursor after one.
    if (screen.bracketedPaste === 'on' || screen.cursor.x > 0) return { state: 'idle' };
    return screen.lines.some((line) => line.trim() !== '') ? { state: 'working' } : undefined;
  },
};

export const input: InputAdapter = { kind: 'line', isComposerEmpty: ({ typed }) => !typed };
