import { useCallback } from 'react';
import type { Session } from '../../shared/model.ts';
import { formatContext, formatCost, formatCount, totalTokens, UNKNOWN } from '../../shared/usage.ts';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { Fact } from './fact.tsx';

/** A window that opens with this panel on show draws its terminals before any transcript is read. */
const START_UP_MS = 3000;
/** A CLI can report the end of a turn just before it writes that turn down. */
const SETTLE_MS = 400;

export function UsageFacts({ session: { id, nativeId, since } }: { session: Session }) {
  const { value: usage, error } = useAnswer(
    useCallback(async () => {
      const wait = Math.max(
        START_UP_MS - performance.now(),
        Math.min(SETTLE_MS, since + SETTLE_MS - Date.now()),
      );
      await new Promise((resolve) => setTimeout(resolve, wait));
      return api.call('history.ofSession', { id });
    }, [id, since]),
    nativeId,
  );
  const shown = (text: string | null | undefined) =>
    usage === undefined && !error ? '…' : (text ?? UNKNOWN);
  const tokens = usage?.tokens;
  return (
    <dl aria-label="Usage">
      <Fact name="Last model" value={shown(usage?.model)} />
      <Fact name="Context" value={shown(usage && formatContext(usage))} />
      <Fact name="Tokens" value={shown(tokens && formatCount(totalTokens(tokens)))} />
      {tokens && (
        <>
          <Fact name="Input" value={formatCount(tokens.input)} />
          <Fact name="Output" value={formatCount(tokens.output)} />
          <Fact name="Cached" value={formatCount(tokens.cacheRead + tokens.cacheWrite)} />
        </>
      )}
      <Fact name="Cost" value={shown(usage && formatCost(usage))} />
      <Fact name="Transcript" value={error ?? usage?.problem ?? null} />
    </dl>
  );
}
