import { type JsonObject, stringAt } from './json.ts';
import type { HookReading } from './observe.ts';

/** The events of the hook format that several CLIs share, as far as `readTurnHook` understands them. */
export const TURN_HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
] as const;

export function readTurnHook(
  event: string,
  payload: JsonObject,
  subagents: readonly string[],
): HookReading | undefined {
  const agent = stringAt(payload, 'agent_id');
  // A subagent's events say nothing of which conversation the user is in.
  const id = agent === undefined ? stringAt(payload, 'session_id') : undefined;
  const others = subagents.filter((running) => running !== agent);
  switch (event) {
    case 'SessionStart': {
      const source = stringAt(payload, 'source');
      const kind = source === 'resume' ? 'saved' : source === 'fork' ? 'forked' : 'empty';
      return id ? { conversation: { id, kind } } : undefined;
    }
    case 'UserPromptSubmit':
      if (!id) return undefined;
      return {
        reading: { state: 'working' },
        conversation: { id, kind: 'saved' },
        prompt: stringAt(payload, 'prompt') ?? '',
      };
    case 'PermissionRequest':
      return { reading: { state: 'needs-you', detail: describeRequest(payload) } };
    case 'PostToolUse':
      return agent === undefined ? { reading: { state: 'working' } } : undefined;
    case 'Stop':
      return agent === undefined ? { reading: { state: 'idle' } } : undefined;
    case 'Interrupt':
      return { reading: { state: 'idle' }, subagents: [] };
    case 'SubagentStart':
      return agent === undefined ? undefined : { subagents: [...others, agent] };
    case 'SubagentStop':
      return others.length < subagents.length ? { subagents: others } : undefined;
    default:
      return undefined;
  }
}

function describeRequest(payload: JsonObject): string {
  const tool = stringAt(payload, 'tool_name') ?? 'a tool';
  const subject = stringAt(payload, 'tool_input', 'command') ?? stringAt(payload, 'tool_input', 'file_path');
  return subject === undefined ? `approve ${tool}` : `approve ${tool}: ${subject}`;
}
