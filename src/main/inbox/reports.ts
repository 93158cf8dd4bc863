import type { Inbox } from './inbox.ts';

const MAX_REPORT_LENGTH = 100_000;

/** Markdown that shows a text as it is. */
export function asCode(text: string): string {
  return text.replace(/^/gm, '    ');
}

/** Tells how some work of a session has ended, in place of the news that its turn has. */
export function reportOutcome(
  inbox: Inbox,
  sessionId: string,
  key: string,
  title: string,
  text: string,
): void {
  for (const { id } of inbox.openOf(sessionId, 'finished')) inbox.settle(id, 'expired', null, title);
  const markdown =
    text.length > MAX_REPORT_LENGTH ? `${text.slice(0, MAX_REPORT_LENGTH).toWellFormed()}…` : text;
  inbox.post(sessionId, { kind: 'report', title, markdown }, key);
}
