import type { ReactNode } from 'react';
import type { Matcher } from '../../shared/search-text.ts';

const MAX_MARKS = 200;

export function Highlight({ text, matcher }: { text: string; matcher: Matcher }) {
  const parts: ReactNode[] = [];
  let done = 0;
  for (let match = matcher(text); match && parts.length < 2 * MAX_MARKS; match = matcher(text, done)) {
    parts.push(
      text.slice(done, match.start),
      <mark key={match.start}>{text.slice(match.start, match.end)}</mark>,
    );
    done = match.end;
  }
  return [...parts, text.slice(done)];
}
