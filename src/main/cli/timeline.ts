import { formatAddress } from '../../shared/address.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Timeline, TimelineEntry } from '../../shared/ledger-api.ts';
import { formatCost, formatCount, localTime, totalTokens } from '../../shared/usage.ts';

const LABELS = {
  launch: 'Launch',
  delivery: 'Delivery',
  turn: 'Prompt',
  reply: 'Reply',
  tool: 'Tool call',
  approval: 'Approval',
  wait: 'Wait',
  report: 'Report',
  error: 'Error',
};

/** An agent's words go in as code, so that they can pass for neither markup nor an entry. */
function quoted(raw: string): string {
  const text = visibleText(raw).replaceAll('\r\n', '\n');
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const isBlock = text.includes('\n');
  const fence = '`'.repeat(Math.max(longest + 1, isBlock ? 3 : 1));
  if (isBlock) return ['', fence, ...text.split('\n'), fence, ''].join('\n  ');
  return longest > 0 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

function describe({ at, until, kind, turn, outcome, text, note }: TimelineEntry): string {
  const time = `${localTime(at)}:${String(new Date(at).getSeconds()).padStart(2, '0')}`;
  const waited = until !== null && until - at >= 1000 ? ` after ${Math.round((until - at) / 1000)} s` : '';
  const isAlarming = outcome === 'never settled' || outcome === 'unconfirmed';
  const result =
    outcome && outcome !== 'settled' ? `, ${isAlarming ? `**${outcome}**` : outcome}${waited}` : '';
  const words = [text, note].flatMap((each) => (each ? quoted(each) : [])).join(' → ');
  const heading = kind === 'turn' ? `\n## Turn ${turn}\n\n` : '';
  return `${heading}- ${time} ${LABELS[kind]}${result}${words && `: ${words}`}`.trimEnd();
}

export function timelineAsMarkdown({ session, usage, gaps, entries }: Timeline): string {
  const { id, title, harness, host, cwd, policy, state } = session;
  const prompts = new Set(entries.filter(({ kind }) => kind === 'turn').map(({ text }) => text));
  // The turn itself says that its prompt was delivered.
  const shown = entries.filter(
    ({ kind, outcome, text }) => kind !== 'delivery' || outcome !== 'done' || !prompts.has(text.trim()),
  );
  return [
    `# ${quoted(title)}\n`,
    `- Session ${id}: ${harness}, ${state}, with the policy "${policy}"`,
    `- Folder: ${quoted(formatAddress({ host, path: cwd }))}`,
    ...(usage
      ? [`- Tokens: ${formatCount(usage.tokens && totalTokens(usage.tokens))}. Cost: ${formatCost(usage)}`]
      : []),
    ...gaps.map((gap) => `- ${visibleText(gap)}`),
    ...(shown[0] && shown[0].kind !== 'turn' ? ['\n## Start\n'] : []),
    ...shown.map(describe),
  ].join('\n');
}
