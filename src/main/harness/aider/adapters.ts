import { asProse, type InputAdapter, type ObserveAdapter, type Screen } from '@reins/harness-sdk';

/** The name of the chat mode or edit format may come before the `>`. */
const PROMPT = /^[a-z -]*>(?: (.*))?$/;

const cursorLine = ({ lines, cursor }: Screen) => (lines[cursor.y] ?? '').trimEnd();

export const observe: ObserveAdapter = {
  screen({ screen }) {
    // Its line editor turns bracketed paste on while it reads, and off for everything else.
    if (screen.bracketedPaste !== 'on')
      return screen.bracketedPaste === 'off' ? { state: 'working' } : undefined;
    const line = cursorLine(screen);
    const question = /^(.*?) ?\(Y\)es\/\(N\)o/.exec(line)?.[1];
    if (question !== undefined) return { state: 'needs-you', detail: question };
    return PROMPT.test(line) ? { state: 'idle' } : undefined;
  },
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty({ screen, typed }) {
    const match = PROMPT.exec(cursorLine(screen));
    return match !== null && match[1] === undefined && !typed;
  },
  literal: asProse,
};
