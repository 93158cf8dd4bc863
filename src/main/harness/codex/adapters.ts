import {
  findComposer,
  type InputAdapter,
  type ObserveAdapter,
  readDialog,
  readTurnHook,
  type Screen,
} from '@reins/harness-sdk';
import { literal } from './literal.ts';

/** The activity line sits this near above the input box, with at most a few details under it. */
const ACTIVITY_ROWS = 8;
const TITLE = /^(?:(\[ . \] Action Required \| )|([⠁-⣿] ))?([0-9a-f-]{29})\.\.\.(?: \| (.*))?$/su;

/** Menus mark their choice with the same glyph, but hide the cursor. */
function composerOn(screen: Screen) {
  if (!screen.cursor.visible) return undefined;
  // Braille dots twinkle over the empty box of a new conversation.
  const calm = (lines: readonly string[]) => lines.map((line) => line.replace(/[⠀-⣿]/g, ' '));
  return findComposer({ ...screen, lines: calm(screen.lines), solidLines: calm(screen.solidLines) }, '›');
}

export const observe: ObserveAdapter = {
  hook(event, payload, subagents) {
    const reading = readTurnHook(event, payload, subagents);
    // A side conversation has no transcript, so it can never be the one to resume.
    return reading && payload.transcript_path === null ? { ...reading, conversation: undefined } : reading;
  },

  title(title) {
    const [, action, spinner, conversationPrefix, name] = TITLE.exec(title) ?? [];
    if (conversationPrefix === undefined) return undefined;
    return {
      reading: { state: action ? 'needs-you' : spinner ? 'working' : 'idle' },
      conversationPrefix,
      // A conversation goes by its id until it has a name.
      name: name?.startsWith(conversationPrefix) ? undefined : name,
    };
  },

  screen({ screen }) {
    const composer = composerOn(screen);
    if (!composer) return readDialog(screen);
    const above = screen.lines.slice(Math.max(0, composer.row - ACTIVITY_ROWS), composer.row);
    return { state: above.some((line) => /\(\d[^)]*• esc to interrupt\)/.test(line)) ? 'working' : 'idle' };
  },

  // Its report of the failure has no message. Only an error starts with this glyph, and the model's text is indented.
  limit(_, { screen }) {
    const above = screen.lines.slice(0, composerOn(screen)?.row ?? 0);
    const start = above.findLastIndex((line) => /^[■•›] /.test(line));
    const [paragraph = ''] = above
      .slice(start)
      .map((line) => line.trim())
      .join('\n')
      .split('\n\n');
    const text = /^■ (You['’]ve hit your usage limit.*)/.exec(paragraph.replaceAll('\n', ' '))?.[1];
    return text === undefined ? undefined : { text, resets: /try again at (.*)/i.exec(text)?.[1] };
  },

  dialogsKeepPolicy: true,
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty: ({ screen }) => composerOn(screen)?.content === 'placeholder',
  literal,
};
