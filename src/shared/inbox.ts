import type {
  Answer,
  InboxItem,
  InboxPage,
  InboxView,
  ItemContent,
  ItemKind,
  Settlement,
} from './inbox-api.ts';

interface KindFacts {
  label: string;
  /** Something is held up until it is answered. Anything else is news. */
  waits: boolean;
  /** The session's terminal shows it too, so whoever looks there has read it. */
  inTerminal: boolean;
  dismissible: boolean;
  actions: readonly Answer['action'][];
}

const WAIT = { waits: true, dismissible: false } as const;
const NEWS = { waits: false, dismissible: true, actions: ['reply'] } as const;

export const KINDS = {
  dialog: { ...WAIT, label: 'Waiting in its terminal', inTerminal: true, actions: [] },
  approval: { ...WAIT, label: 'Approval', inTerminal: true, actions: ['approve', 'deny'] },
  question: { ...WAIT, label: 'Question', inTerminal: false, dismissible: true, actions: ['reply'] },
  unconfirmed: { ...WAIT, label: 'Unconfirmed prompt', inTerminal: false, actions: ['resend', 'drop'] },
  report: { ...NEWS, label: 'Report', inTerminal: false },
  finished: { ...NEWS, label: 'Finished', inTerminal: true },
  error: { ...NEWS, label: 'Error', inTerminal: true },
  limited: { ...NEWS, label: 'Usage limit', inTerminal: true },
} as const satisfies Record<ItemKind, KindFacts>;

export type AnswerTo<Kind extends ItemKind> = Extract<
  Answer,
  { action: (typeof KINDS)[Kind]['actions'][number] }
>;

export const MAX_INBOX_PAGE = 200;
const MAX_SUMMARY_LENGTH = 200;

const PLACES = {
  window: ' in the window',
  browser: ' in a browser',
  command: ' with the reins command',
  terminal: ' in the terminal',
};

export function isWaiting({ content, settled }: InboxItem): boolean {
  return settled === null && KINDS[content.kind].waits;
}

/** Spells out each character that could hide or reorder text, or drive a terminal. Tabs and line ends stay. */
export function visibleText(text: string): string {
  return text.replace(
    /(?!\t|\r?\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

function gist(content: ItemContent): string {
  switch (content.kind) {
    case 'approval':
      return `${content.tool}: ${content.format === 'diff' ? (content.description ?? content.text) : content.text}`;
    case 'unconfirmed':
      return content.prompt;
    case 'report':
      return content.title;
    case 'finished':
      return 'The turn has ended.';
    default:
      return content.text ?? KINDS[content.kind].label;
  }
}

/** One line for a list or a notification. It may be cut, so nothing is approved from it. */
export function summaryOf(content: ItemContent): string {
  const whole = gist(content);
  const start = whole.slice(0, MAX_SUMMARY_LENGTH).toWellFormed();
  return `${visibleText(start.replace(/\s+/g, ' ').trim())}${whole.length > MAX_SUMMARY_LENGTH ? '…' : ''}`;
}

export function describeCounts(waiting: number, news: number): string {
  const parts = [
    waiting > 0 && `${waiting} ${waiting === 1 ? 'needs' : 'need'} you`,
    news > 0 && `${news} unread`,
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing needs you';
}

type Lister = {
  call(method: 'inbox.list', query: { view: InboxView; offset: number; limit: number }): Promise<InboxPage>;
};

/** Every item of a view, page by page. */
export async function listItems(api: Lister, view: InboxView): Promise<InboxItem[]> {
  // By id, since an item that arrives between two pages moves the rest along.
  const found = new Map<string, InboxItem>();
  for (let offset = 0, total = 1; offset < total; offset += MAX_INBOX_PAGE) {
    const page = await api.call('inbox.list', { view, offset, limit: MAX_INBOX_PAGE });
    for (const item of page.items) found.set(item.id, item);
    total = page.total;
  }
  return [...found.values()];
}

/** Such as "denied in the window". */
export function describeSettlement({ outcome, where }: Settlement): string {
  return `${outcome}${where ? PLACES[where] : ''}`;
}
