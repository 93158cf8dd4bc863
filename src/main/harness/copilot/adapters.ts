import {
  boxAtBottom,
  findComposer,
  type InputAdapter,
  isRule,
  type ObserveAdapter,
  type Reading,
  readDialog,
  type Screen,
  stringAt,
} from '@reins/harness-sdk';

const SPINNER = /(?:^|· )[○◎◉●] (\S+)/;
const QUESTIONS = ['permission_prompt', 'elicitation_dialog'];

/** Menus and earlier prompts have the same glyph, but only the input box has a rule right above it. */
function composerOn(screen: Screen) {
  const composer = findComposer(screen, '❯') ?? findComposer(screen, '!');
  if (!composer || !isRule(screen.lines[composer.row - 1])) return undefined;
  const footer = screen.lines.slice(screen.lines.findLastIndex(isRule) + 1).map((line) => line.trim());
  return { ...composer, footer: footer.join(' ').trim() };
}

function dialogOn(screen: Screen): Reading | undefined {
  const rows = boxAtBottom(screen);
  if (!rows) return readDialog(screen);
  return { state: 'needs-you', detail: rows.findLast((row) => row.endsWith('?')) ?? rows[0] };
}

/** The error that the last turn ended in. A tool that failed is followed by an answer. */
function lastError(history: readonly string[]): string | undefined {
  const last = history.findLast((line) => /^ [❯●✗] /.test(line));
  return last?.startsWith(' ✗') ? last.slice(3).replace(/\s*┃$/, '') : undefined;
}

export const observe: ObserveAdapter = {
  slowStart: true,
  // No hook fires in the next conversation before its first prompt.
  leaveCommands: ['clear', 'new', 'resume', 'fork', 'worktree'],

  hook(event, payload) {
    if (event === 'notification') {
      const asks = QUESTIONS.includes(stringAt(payload, 'notification_type') ?? '');
      return asks ? { reading: { state: 'needs-you', detail: stringAt(payload, 'message') } } : undefined;
    }
    const id = stringAt(payload, 'sessionId');
    // A subagent's prompts come with an id of its own, which a resume must not open.
    if (!id || stringAt(payload, 'agentId') !== undefined) return undefined;
    switch (event) {
      case 'userPromptSubmitted':
        return {
          reading: { state: 'working' },
          conversation: { id, kind: 'saved' },
          prompt: stringAt(payload, 'prompt') ?? '',
        };
      case 'agentStop':
        return { reading: { state: 'idle' } };
      default:
        return undefined;
    }
  },

  title: (title) => ({ name: /^(.+) - GitHub Copilot$/s.exec(title)?.[1] }),

  screen({ screen }) {
    const composer = composerOn(screen);
    if (!composer) return dialogOn(screen);
    const activity = SPINNER.exec(composer.footer)?.[1];
    if (activity?.startsWith('Loading') || composer.footer === '') return { state: 'idle' };
    if (activity !== undefined) return { state: 'working', sure: true };
    // No hook marks a cancelled turn or a rejected dialog.
    const detail = lastError(screen.lines.slice(0, composer.row));
    return { state: detail === undefined ? 'idle' : 'error', detail, sure: true };
  },

  // Until it has answered the command that states the policy, it may be in a wider one.
  readyProvesPolicy: true,
  isReady: ({ screen }) => screen.lines.some((line) => line.startsWith(' ● Permission policy:')),
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty({ screen }) {
    const composer = composerOn(screen);
    if (!composer || !screen.lines[composer.row]?.startsWith('❯')) return false;
    return composer.content !== 'typed' && isRule(screen.lines[composer.row + 1]);
  },
  literal(text) {
    // It runs a command, or quits on a quit word, whatever space surrounds it.
    const prose = /^\s*([/!]|(exit|quit|:w?q!?)\s*$)/i.test(text) ? `Task: ${text}` : text;
    // Enter would complete a file or an issue, or turn a backslash into a new line.
    return /([@#]\S*|\\)$/.test(prose) ? `${prose} ` : prose;
  },
};
