import {
  boxAtBottom,
  type InputAdapter,
  type JsonObject,
  type ObserveAdapter,
  type Reading,
  type ReplyAdapter,
  type Screen,
  stringAt,
} from '@reins/harness-sdk';

/** The activity line sits this near above the input box. */
const ACTIVITY_ROWS = 6;
/** With this many indented rows, an answer fills the screen and has pushed its own mark off it. */
const LONG_ANSWER_ROWS = 6;
const PLACEHOLDER = /^ [>*] {3}(Type your message|Press 'Esc' for NORMAL)/;
const HISTORY_MARK = /^(✦|✕| >) /;

const TITLES = new Map<string | undefined, Reading['state']>([
  ['◇', 'idle'],
  ['✦', 'working'],
  ['⏲', 'working'],
  ['✋', 'needs-you'],
]);

/** Earlier prompts are drawn like the input box, so this finds one of them while a dialog is open. */
function lastPromptRow({ lines }: Screen): number {
  return lines.findLastIndex((line, y) => /^ [>*!]( |$)/.test(line) && /^[▄─]{2}/.test(lines[y - 1] ?? ''));
}

function readDialog(screen: Screen): Reading | undefined {
  if (screen.lines.slice(lastPromptRow(screen) + 1).some((line) => line.startsWith(' Chat Sessions (')))
    return { state: 'needs-you', detail: 'Pick a conversation' };
  const rows = boxAtBottom(screen);
  // A tool's result has the same box, but no choices.
  if (!rows?.some((row) => /^● +\d+\. |\b(Esc|Enter) to /i.test(row))) return undefined;
  const tool = rows.find((row) => row.startsWith('? '))?.slice(2);
  const question = rows.findLast((row) => row.endsWith('?')) ?? rows[0];
  return { state: 'needs-you', detail: tool ? `${question} ${tool}` : question };
}

/** The error that the last turn ended in, with the rows that it wraps onto. */
function lastError(history: readonly string[]): string | undefined {
  const start = history.findLastIndex((line) => HISTORY_MARK.test(line));
  if (!history[start]?.startsWith('✕ [API Error')) return undefined;
  return history.slice(start).join('\n').split('\n\n')[0]?.slice(2);
}

export const observe: ObserveAdapter = {
  hookAtLaunch: true,
  slowStart: true,
  leaveCommands: ['clear', 'new', 'resume', 'chat'],

  hook(event, payload) {
    const id = stringAt(payload, 'session_id');
    if (!id) return undefined;
    switch (event) {
      case 'SessionStart':
        return { conversation: { id, kind: stringAt(payload, 'source') === 'resume' ? 'saved' : 'empty' } };
      case 'BeforeAgent':
        return {
          reading: { state: 'working' },
          conversation: { id, kind: 'saved' },
          prompt: stringAt(payload, 'prompt') ?? '',
        };
      case 'AfterAgent':
        return { reading: { state: 'idle' } };
      default:
        return undefined;
    }
  },

  title(title) {
    const state = TITLES.get(title[0]);
    return state && { reading: { state } };
  },

  screen({ screen }) {
    const dialog = readDialog(screen);
    const row = lastPromptRow(screen);
    if (dialog || row < 0) return dialog;
    const above = screen.lines.slice(0, row);
    if (above.slice(-ACTIVITY_ROWS).some((line) => /^ ?[⠁-⣿] .*\(esc to cancel, /.test(line)))
      return { state: 'working' };
    const detail = lastError(above);
    // No hook marks a failed turn.
    return detail === undefined ? { state: 'idle' } : { state: 'error', detail, sure: true };
  },

  // A prompt that comes before the history is loaded starts a second file, and Gemini later deletes both.
  isReady({ screen }, resumed) {
    const row = lastPromptRow(screen);
    if (row < 0 || screen.bracketedPaste !== 'on') return false;
    if (!resumed) return true;
    const above = screen.lines.slice(0, row);
    return (
      above.some((line) => HISTORY_MARK.test(line)) ||
      above.filter((line) => /^ {2,}[^\s▝▗]/.test(line)).length >= LONG_ANSWER_ROWS
    );
  },
  // The input box is drawn a moment before the trust dialog takes its place.
  settleMs: 1000,
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty: ({ screen }) => PLACEHOLDER.test(screen.lines[lastPromptRow(screen)] ?? ''),
  literal(text) {
    // A leading `@` would pick an agent, or be replaced by the nearest file's name.
    const prose = /^\s*[/!]/.test(text) ? `Task: ${text}` : text.replace(/^(\s*)@/, '$1\\@');
    // Enter would complete a file's name, or turn a backslash into a new line.
    return /(@\S*|\\)$/.test(prose) ? `${prose} ` : prose;
  },
  // Gemini takes an Enter within 40 ms of a paste as a new line.
  enterAfterMs: 150,
};

/**
 * Gemini's variable for a system prompt would replace its own, and it drops what a session's start adds after
 * a resume or /clear. So guidance goes with every prompt.
 */
export const reply: ReplyAdapter = {
  guidance: (text) => ({
    event: 'BeforeAgent',
    answer: { hookSpecificOutput: { additionalContext: text } },
  }),
  review: {
    events: { edit: 'AfterTool', stop: 'AfterAgent' },
    answer: (moment, text): JsonObject =>
      moment === 'edit'
        ? { hookSpecificOutput: { additionalContext: text } }
        : { decision: 'deny', reason: text },
  },
};
