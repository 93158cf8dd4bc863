import { isJsonObject, type Json, type JsonObject, stringAt } from './json.ts';
import type { Policy } from './policy.ts';

/** The whole of what a tool call would do. Nothing in it may be shortened. */
export interface ToolCall {
  readonly tool: string;
  readonly description: string | null;
  readonly text: string;
  /** In a `diff`, lines start with `+`, `-` or a space. */
  readonly format: 'text' | 'diff';
}

export interface ApprovalRequest {
  readonly call: ToolCall;
  /** Where it would run, if the payload says. */
  readonly folder?: string;
  /** Whether the terminal asks too while the hook waits. If not, the hook is let go when the user looks there. */
  readonly hasDialog: boolean;
}

export type Decision = { readonly approved: true } | { readonly approved: false; readonly message: string };

/** How a hook that was given `forwarder.decision(event)` lets the user answer from outside the terminal. */
export interface ApprovalAdapter {
  readonly event: string;
  /** Policies under which the hook fires for calls that the user is not asked about. */
  readonly exceptUnder?: readonly Policy[];
  /** Return nothing to leave the request to the terminal. */
  request(payload: JsonObject): ApprovalRequest | undefined;
  /** It must decide this one call, and grant nothing beyond it. */
  answer(decision: Decision): JsonObject;
  /** The call that another event shows to have run, for a CLI that leaves the hook waiting when it has its answer. */
  ran?(event: string, payload: JsonObject): ToolCall | undefined;
}

/** After a tool call that may have changed files, and as the agent is about to finish. */
export type ReviewMoment = 'edit' | 'stop';

/** How hooks that were given `forwarder.review(event)` bring the findings of checks to the agent. */
export interface ReviewAdapter {
  /** Without `stop`, the host sends a follow-up prompt instead. */
  readonly events: { readonly edit: string; readonly stop?: string };
  /** Whether the call in an `edit` event cannot have changed a file. */
  onlyReads?(payload: JsonObject): boolean;
  /** At `edit` it adds the text to the call's result. At `stop` it has the agent go on with it. */
  answer(moment: ReviewMoment, text: string): JsonObject;
}

/** What the host can tell a CLI through a hook's answer. */
export interface ReplyAdapter {
  /** The answer that adds guidance to the conversation, and the event that it belongs to. */
  guidance?(text: string): { readonly event: string; readonly answer: JsonObject };
  readonly approval?: ApprovalAdapter;
  readonly review?: ReviewAdapter;
}

/** The time limit to give a hook that waits for checks, which have shorter ones of their own. */
export const REVIEW_TIMEOUT_SECONDS = 60 * 60;

/** The time limit to give a hook that waits for a decision. The forwarder gives up well before it. */
export const DECISION_TIMEOUT_SECONDS = 2 * 24 * 60 * 60;

/**
 * Shows a tool's input with one member as the main text, and all the others above it, so that none is left out.
 * Without that member, the whole input is the text.
 */
export function showCall(tool: string, input: Json | undefined, main = 'command'): ToolCall {
  const text = stringAt(input, main);
  if (text === undefined || !isJsonObject(input))
    return { tool, description: null, text: JSON.stringify(input ?? {}, null, 2), format: 'text' };
  const { [main]: _shown, description, ...rest } = input;
  // The agent's own words come last, where they cannot push a fact out of sight.
  const lines = [...listMembers(rest), ...(description ? [plain(description)] : [])];
  return { tool, description: lines.join('\n') || null, text, format: 'text' };
}

/** Shows changes to a file. Without `before`, the change is the file's whole new content. */
export function showEdit(
  tool: string,
  path: Json | undefined,
  changes: readonly { readonly before?: Json; readonly after?: Json }[],
  rest: JsonObject,
): ToolCall {
  const marked = (sign: string, text: Json | undefined) =>
    text === undefined || text === ''
      ? []
      : plain(text)
          .split('\n')
          .map((line) => sign + line);
  const hunks = changes.map(({ before, after }) =>
    [...marked('-', before), ...marked('+', after)].join('\n'),
  );
  const isWhole = changes.every(({ before }) => before === undefined);
  const description = [
    plain(path ?? ''),
    ...(isWhole ? ['This becomes all that the file holds.'] : []),
    ...listMembers(rest),
  ].join('\n');
  return { tool, description, text: hunks.join('\n@@\n'), format: 'diff' };
}

function plain(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function listMembers(members: JsonObject): string[] {
  return Object.entries(members)
    .filter(([, value]) => value !== false && value !== null)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}
