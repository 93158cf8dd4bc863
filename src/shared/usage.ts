import type { Tokens } from '@reins/harness-sdk';
import type { ConversationSummary, Usage, UsageRow, UsageTotal } from './history-api.ts';

export const UNKNOWN = 'unknown';
export const USAGE_GROUPS = ['day', 'project', 'model', 'harness'] as const;
export type UsageGroup = (typeof USAGE_GROUPS)[number];

export function totalTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

/** Adds up what is known. Where nothing is, the sum is unknown too. */
export function totalOf(parts: readonly Usage[]): UsageTotal {
  const tokens = parts.flatMap((part) => part.tokens ?? []);
  const costs = parts.flatMap((part) => part.cost ?? []);
  const sum = (kind: keyof Tokens) => tokens.reduce((total, each) => total + each[kind], 0);
  return {
    tokens:
      tokens.length > 0
        ? {
            input: sum('input'),
            output: sum('output'),
            cacheRead: sum('cacheRead'),
            cacheWrite: sum('cacheWrite'),
          }
        : null,
    cost: costs.length > 0 ? costs.reduce((total, cost) => total + cost) : null,
    costIsPartial: costs.length > 0 && costs.length < parts.length,
  };
}

/** Days are in order. Any other group has the largest first. */
export function groupUsage(
  rows: readonly UsageRow[],
  by: UsageGroup,
): (UsageTotal & { name: string | null })[] {
  const size = ({ tokens }: Usage) => (tokens ? totalTokens(tokens) : 0);
  return [...new Set(rows.map((row) => row[by]))]
    .map((name) => ({ name, ...totalOf(rows.filter((row) => row[by] === name)) }))
    .sort((a, b) => (by === 'day' ? 0 : size(b) - size(a)) || (a.name ?? '').localeCompare(b.name ?? ''));
}

export function formatCount(count: number | null | undefined, notation?: 'compact'): string {
  return count?.toLocaleString('en', { notation, maximumFractionDigits: 1 }) ?? UNKNOWN;
}

export function formatCost({ cost, costIsPartial }: Usage & { costIsPartial?: boolean }): string {
  if (cost === null) return UNKNOWN;
  // A cost below a cent must not read as nothing.
  const digits = cost > 0 && cost < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return `${costIsPartial ? '≥ ' : ''}${cost.toLocaleString('en', { style: 'currency', currency: 'USD', ...digits })}`;
}

export function formatContext({ context, contextLimit }: ConversationSummary): string {
  if (context === null || contextLimit === null) return formatCount(context);
  const percent = Math.ceil((100 * context) / contextLimit);
  return `${formatCount(context)} of ${formatCount(contextLimit, 'compact')} (${percent}%)`;
}

/** YYYY-MM-DD HH:MM in this machine's time zone. */
export function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}
