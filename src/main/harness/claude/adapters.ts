import {
  dialogHeading,
  endsInKeyHints,
  findRuledComposer,
  type HookReading,
  type InputAdapter,
  type JsonObject,
  type ObserveAdapter,
  type Policy,
  readTurnHook,
  stringAt,
} from '@reins/harness-sdk';
import { literal } from './literal.ts';

const PROMPT_GLYPH = /^❯/;
const DEFAULT_TITLES = /^(Claude Code|claude( · .*)?)$/;

const MODES = new Map<string | undefined, Policy>([
  ['plan', 'plan'],
  ['default', 'ask'],
  ['dontAsk', 'ask'],
  ['acceptEdits', 'accept-edits'],
  ['auto', 'auto'],
  ['bypassPermissions', 'unrestricted'],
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
      const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks : [];
      const running = tasks.filter((task) => stringAt(task, 'status') === 'running');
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
    const composer = findRuledComposer(screen, PROMPT_GLYPH);
    if (!composer)
      return endsInKeyHints(screen) ? { state: 'needs-you', detail: dialogHeading(screen) } : undefined;
    const footer = screen.lines.slice(composer.row + 1).join('\n');
    return { state: footer.includes('esc to interrupt') ? 'working' : 'idle' };
  },
};

export const input: InputAdapter = {
  kind: 'prompt',
  isComposerEmpty: ({ screen }) => findRuledComposer(screen, PROMPT_GLYPH)?.empty === true,
  literal,
};
