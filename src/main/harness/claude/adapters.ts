import {
  findComposer,
  type HookReading,
  type InputAdapter,
  isRule,
  type JsonObject,
  listAt,
  type ObserveAdapter,
  type Policy,
  readDialog,
  readTurnHook,
  type Screen,
  stringAt,
} from '@reins/harness-sdk';
import { literal } from './literal.ts';

const DEFAULT_TITLES = /^(Claude Code|claude( · .*)?)$/;

const MODES = new Map<string | undefined, Policy>([
  ['plan', 'plan'],
  ['default', 'ask'],
  ['dontAsk', 'ask'],
  ['acceptEdits', 'accept-edits'],
  ['auto', 'auto'],
  ['bypassPermissions', 'unrestricted'],
]);

/** How the row under the input box begins in each mode. */
const SHOWN_MODES = new Map<string | undefined, Policy>([
  ['plan mode', 'plan'],
  ['manual mode', 'ask'],
  ['accept edits', 'accept-edits'],
  ['auto mode', 'auto'],
  ['bypass permissions', 'unrestricted'],
]);

function readHook(event: string, payload: JsonObject, subagents: readonly string[]): HookReading | undefined {
  const common = readTurnHook(event, payload, subagents);
  switch (event) {
    case 'StopFailure':
      return {
        reading: {
          state: 'error',
          detail: stringAt(payload, 'last_assistant_message') ?? stringAt(payload, 'error'),
        },
      };
    case 'SubagentStop':
      // Claude always takes another turn on a subagent's result.
      return common && { ...common, reading: { state: 'working' } };
    case 'Stop': {
      // The list is complete, so it also clears a subagent that was killed and sent no event.
      const running = listAt(payload, 'background_tasks').filter(
        (task) => stringAt(task, 'status') === 'running',
      );
      return (
        common && {
          ...common,
          subagents: subagents.filter((id) => running.some((task) => stringAt(task, 'id') === id)),
        }
      );
    }
    default:
      return common;
  }
}

/** Menus mark their choice with the same glyph, but only the input box has a rule right above it. */
function composerOn(screen: Screen) {
  const composer = findComposer(screen, '❯');
  return composer && isRule(screen.lines[composer.row - 1]) ? composer : undefined;
}

function footerOf(screen: Screen): string | undefined {
  const composer = composerOn(screen);
  return composer && screen.lines.slice(composer.row + 1).join('\n');
}

export const observe: ObserveAdapter = {
  hookAtLaunch: true,

  hook(event, payload, subagents) {
    const reading = readHook(event, payload, subagents);
    if (stringAt(payload, 'agent_id') !== undefined) return reading;
    return reading && { ...reading, policy: MODES.get(stringAt(payload, 'permission_mode')) };
  },

  title(title) {
    const [, spinner, star, name = ''] = /^(?:([◐◑◒◓]) |(✳) )?(.*)$/su.exec(title) ?? [];
    return {
      reading: spinner ? { state: 'working' } : star ? { state: 'idle' } : undefined,
      name: DEFAULT_TITLES.test(name) ? undefined : name,
    };
  },

  screen({ screen }) {
    const footer = footerOf(screen);
    if (footer === undefined) return readDialog(screen);
    return { state: footer.includes('esc to interrupt') ? 'working' : 'idle' };
  },

  limit(text, { screen }) {
    if (text === null || !/^You(['’]ve hit your .*limit|['’]re out of .*usage)/.test(text)) return undefined;
    const continuesItself = /^ +Continuing /m.test(footerOf(screen) ?? '');
    return { text, resets: /resets (.*)/.exec(text)?.[1], continuesItself };
  },

  policy({ screen }) {
    // A draft or the user's status line comes before the real row.
    const rows = [...(footerOf(screen) ?? '').matchAll(/^ +(?:⏸|⏵⏵) ([a-z' ]+?) on\b/gm)];
    return SHOWN_MODES.get(rows.at(-1)?.[1]);
  },
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty({ screen }) {
    const composer = composerOn(screen);
    return composer !== undefined && composer.content !== 'typed' && isRule(screen.lines[composer.row + 1]);
  },
  literal,
};
