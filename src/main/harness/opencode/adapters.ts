import { type Activity, type InputAdapter, type ObserveAdapter, stringAt } from '@reins/harness-sdk';
import { literal } from './literal.ts';

const STATES: readonly Activity[] = ['working', 'needs-you', 'idle', 'error'];

/** How far right of the input box's bar its text starts. */
const TEXT_COLUMN = 3;
/** A side panel may share the rows of the input box, so only their start is read. */
const READ_COLUMNS = 40;

export const observe: ObserveAdapter = {
  hookAtLaunch: true,
  slowStart: true,

  hook(_event, payload) {
    const state = STATES.find((known) => known === payload.state);
    const id = stringAt(payload, 'session');
    const none = payload.session === null ? ({ id: null, kind: 'empty' } as const) : undefined;
    return {
      reading: state && { state, detail: stringAt(payload, 'detail') },
      // A conversation is saved as soon as it has an id.
      conversation: id === undefined ? none : { id, kind: 'saved' },
      prompt: stringAt(payload, 'prompt'),
    };
  },

  title: (title) => ({ name: /^OC \| (.+)/s.exec(title)?.[1] }),
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty({ screen: { lines, cursor } }) {
    const left = cursor.x - TEXT_COLUMN;
    const [outside, above, text, below, mode] = [-2, -1, 0, 1, 2].map((offset) => {
      const line = lines[cursor.y + offset] ?? '';
      return line[left] === '┃' ? line.slice(cursor.x, cursor.x + READ_COLUMNS).trim() : undefined;
    });
    const isOneRowBox = outside === undefined && above === '' && below === '' && Boolean(mode);
    // In shell mode the same box runs what it is given.
    return isOneRowBox && !/^Shell\b/.test(mode ?? '') && /^(Ask anything….*)?$/.test(text ?? '-');
  },
  literal,
  enterAfterMs: 50,
};
