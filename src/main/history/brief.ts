import type { PastConversation, PastMessage } from '../../shared/history-api.ts';

const MAX_REQUEST_LENGTH = 4000;
const MAX_MESSAGE_LENGTH = 2500;
const MAX_RECENT_LENGTH = 10_000;
const MAX_ACTIONS = 12;

export interface BriefParts {
  conversation: PastConversation;
  label: string;
  /** The first messages and the last. They do not overlap, and `skipped` lie between them. */
  opening: readonly PastMessage[];
  closing: readonly PastMessage[];
  skipped: number;
}

/** Keeps both ends, because a message tends to open with the task and close with the outcome. */
function quote(text: string, maxLength: number): string {
  const quoted = text.replace(/^/gm, '> ');
  if (quoted.length <= maxLength) return quoted;
  const half = maxLength / 2;
  return `${quoted.slice(0, half)} […] ${quoted.slice(-half)}`.replace(/\p{Cs}/gu, '');
}

/** The first prompt for the agent that takes a conversation over. No model writes it, so it only quotes. */
export function composeBrief({ conversation, label, opening, closing, skipped }: BriefParts): string {
  const request = opening.find(({ role }) => role === 'user');
  const later = (skipped > 0 ? closing : [...opening, ...closing]).filter((message) => message !== request);
  const spoken = later.filter(({ role }) => role !== 'tool');
  const actions = later.filter(({ role }) => role === 'tool').slice(-MAX_ACTIONS);

  const recent: string[] = [];
  let room = MAX_RECENT_LENGTH;
  for (const { role, text } of [...spoken].reverse()) {
    const turn = `${role === 'user' ? 'I' : label} wrote:\n${quote(text, MAX_MESSAGE_LENGTH)}`;
    room -= turn.length;
    if (room < 0) break;
    recent.unshift(turn);
  }
  const isPartial = skipped > 0 || recent.length < spoken.length;

  return [
    `You are taking over work that I began in this folder with ${label}. Its title was: ${conversation.title}`,
    request && `## My first request\n\n${quote(request.text, MAX_REQUEST_LENGTH)}`,
    recent.length > 0 &&
      `## ${isPartial ? 'The latest messages (earlier ones are left out)' : 'What followed'}`,
    ...recent,
    actions.length > 0 && `## Its latest tool calls\n\n${actions.map(({ text }) => `- ${text}`).join('\n')}`,
    '## What to do\n\nThe quotes are a record, and the files may have changed since. Check their present state, then carry on from where the conversation stopped.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
