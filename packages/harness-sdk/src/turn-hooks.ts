import { type JsonObject, stringAt } from './json.ts';
import type { HookReading } from './observe.ts';
import type { HookForwarder } from './provider.ts';
import {
  DECISION_TIMEOUT_SECONDS,
  type Decision,
  REVIEW_TIMEOUT_SECONDS,
  type ReviewAdapter,
} from './reply.ts';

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

export const turnReview: ReviewAdapter = {
  events: { edit: 'PostToolUse', stop: 'Stop' },
  answer: (moment, text): JsonObject =>
    moment === 'edit'
      ? { hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: text } }
      : { decision: 'block', reason: text },
};

/** The handler to register for an event. That of a permission request waits for the user. */
export function turnHook(forwarder: HookForwarder, event: string): JsonObject {
  if (Object.values(turnReview.events).includes(event))
    return { type: 'command', command: forwarder.review(event), timeout: REVIEW_TIMEOUT_SECONDS };
  if (event !== 'PermissionRequest') return { type: 'command', command: forwarder.command(event) };
  return {
    type: 'command',
    command: forwarder.decision(event),
    timeout: DECISION_TIMEOUT_SECONDS,
    statusMessage: 'Asking in the Reins inbox',
  };
}

export function permissionAnswer(decided: Decision): JsonObject {
  const decision: JsonObject = decided.approved
    ? { behavior: 'allow' }
    : { behavior: 'deny', message: decided.message };
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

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
      if (agent !== undefined) return undefined;
      return { reading: { state: 'idle' }, answer: stringAt(payload, 'last_assistant_message') };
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
