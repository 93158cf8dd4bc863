import {
  type InputAdapter,
  isRule,
  type ObserveAdapter,
  readDialog,
  type Screen,
  stringAt,
} from '@reins/harness-sdk';
import { literal } from './literal.ts';

function isComposerEmpty({ lines, cursor }: Screen): boolean {
  return isRule(lines[cursor.y - 1]) && lines[cursor.y]?.trim() === '' && isRule(lines[cursor.y + 1]);
}

/** Pi reports its state by itself, so hooks tell only which conversation it is in. */
export const observe: ObserveAdapter = {
  hookAtLaunch: true,

  hook(_event, payload) {
    const id = stringAt(payload, 'id');
    if (id === undefined) return undefined;
    return {
      conversation: { id, kind: payload.saved ? 'saved' : 'empty' },
      prompt: stringAt(payload, 'prompt'),
    };
  },

  title: (title) => ({ name: /^π - (.+) - /s.exec(title)?.[1] }),

  // Its reports leave out its own menus, and what it asks before a conversation is open.
  screen({ screen }) {
    const { lines, cursor } = screen;
    if (isComposerEmpty(screen)) return undefined;
    const atCursor = lines[cursor.y]?.trim() ?? '';
    if (atCursor.endsWith('[y/N]')) return { state: 'needs-you', detail: atCursor };
    if (atCursor.startsWith('>') && lines.some((line) => line.startsWith('Resume Session (')))
      return { state: 'needs-you', detail: 'Resume Session' };
    return readDialog(screen);
  },
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty: ({ screen }) => isComposerEmpty(screen),
  literal,
};
