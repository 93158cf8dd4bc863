import type { AgentSession } from '@earendil-works/pi-coding-agent';
import type { ChatEntry } from '../../../shared/assistant-api.ts';
import { textOf } from './models.ts';

const MAX_SHOWN_LENGTH = 8000;

export type Message = AgentSession['messages'][number];

const shown = (text: string) =>
  text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}…` : text;

/** A call with no result is `running` only while the turn is. */
export function entriesOf(messages: readonly Message[], isBusy: boolean): ChatEntry[] {
  const results = new Map(
    messages.flatMap((each) => (each.role === 'toolResult' ? [[each.toolCallId, each]] : [])),
  );
  const turnStart = messages.findLastIndex(({ role }) => role === 'user');
  return messages.flatMap((message, at): ChatEntry[] => {
    if (message.role === 'user') return [{ kind: 'user', text: textOf(message.content) }];
    if (message.role !== 'assistant') return [];
    const parts = message.content.flatMap((part): ChatEntry[] => {
      if (part.type === 'text') return part.text.trim() ? [{ kind: 'answer', text: part.text }] : [];
      if (part.type !== 'toolCall') return [];
      const result = results.get(part.id);
      const isOpen = isBusy && at > turnStart;
      return [
        {
          ...{ kind: 'tool', tool: part.name, output: shown(textOf(result?.content ?? '')) },
          input: shown(
            String(part.arguments.command ?? part.arguments.path ?? JSON.stringify(part.arguments)),
          ),
          state: result ? (result.isError ? 'failed' : 'done') : isOpen ? 'running' : 'failed',
        },
      ];
    });
    const ending = { aborted: 'Stopped.', error: 'The request failed.' }[message.stopReason as string];
    return ending ? [...parts, { kind: 'error', text: ending }] : parts;
  });
}
