import { describeSettlement } from '../../shared/inbox.ts';
import type { InboxItem } from '../../shared/inbox-api.ts';
import type { TimelineEntry } from '../../shared/ledger-api.ts';
import type { ReplayedMessage } from '../history/protocol.ts';
import { isKind, type Operation } from '../ledger/operation.ts';

const BLANK = { until: null, turn: null, outcome: null, note: null };
const KIND_OF_ROLE = { user: 'turn', assistant: 'reply', tool: 'tool' } as const;
const LAUNCHES = {
  new: 'A new conversation.',
  resume: 'Resumed.',
  fork: 'Forked.',
  pick: 'Resumed, with a choice in the CLI.',
};

export function fromOperation(operation: Operation): TimelineEntry[] {
  const { createdAt: at, settledAt: until, state: outcome, note } = operation;
  const entry = { ...BLANK, at, until, outcome, note };
  if (isKind('prompt')(operation)) return [{ ...entry, kind: 'delivery', text: operation.detail.text }];
  if (!isKind('launch')(operation)) return [];
  const { conversation, drift } = operation.detail;
  return [{ ...entry, kind: 'launch', text: [LAUNCHES[conversation], ...drift].join(' ') }];
}

export function fromItem({ createdAt: at, content, settled }: InboxItem): TimelineEntry[] {
  const outcome = settled ? describeSettlement(settled) : 'open';
  const wait = { ...BLANK, at, until: settled?.at ?? null, outcome, note: settled?.text ?? null };
  switch (content.kind) {
    case 'approval':
      return [{ ...wait, kind: 'approval', text: `${content.tool} ${content.text}` }];
    case 'dialog':
    case 'question':
    case 'limited':
      return [{ ...wait, kind: 'wait', text: content.text ?? '' }];
    case 'report':
      return [{ ...BLANK, at, kind: 'report', text: `${content.title}\n\n${content.markdown}` }];
    case 'error':
      return [{ ...BLANK, at, kind: 'error', text: content.text ?? '' }];
    default:
      return [];
  }
}

/** `busySince` is when the running CLI started, if it is in a turn. A call from before that died with another. */
export function fromMessages(
  messages: readonly ReplayedMessage[],
  busySince: number | null,
): TimelineEntry[] {
  const lastTurn = messages.at(-1)?.turn;
  let at = 0;
  return messages.map(({ role, text, turn, settled, at: own }) => {
    // The transcript's order holds, whatever its times say.
    at = Math.max(at, own ?? 0);
    const isRunning = turn === lastTurn && busySince !== null && at >= busySince;
    const outcome = settled === null ? null : settled ? 'settled' : isRunning ? 'running' : 'never settled';
    return { ...BLANK, at, kind: KIND_OF_ROLE[role], turn, outcome, text };
  });
}
