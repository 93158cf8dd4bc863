import type { Harness } from '../../shared/model.ts';
import { isMissing, isPlainTerminal } from './availability.ts';
import { HarnessStatus } from './harness-status.tsx';

/** Someone with no agent at all sees how to install this many, from the top of the roster. */
const SUGGESTED = 2;

/** The rows of a card: what is here, with the rest folded away. */
export function HarnessList({ harnesses }: { harnesses: Harness[] }) {
  const isChecking = ({ availability }: Harness) => availability.status === 'checking';
  const found = harnesses.filter((harness) => !isMissing(harness) && !isChecking(harness));
  const settled = !harnesses.some(isChecking);
  const suggested =
    settled && found.every(isPlainTerminal) ? harnesses.filter(isMissing).slice(0, SUGGESTED) : [];
  const shown = [...found, ...suggested];
  const rest = harnesses.filter((harness) => !shown.includes(harness));
  const row = (harness: Harness) => <HarnessStatus key={harness.id} harness={harness} />;
  return (
    <>
      {shown.map(row)}
      {rest.length > 0 && (
        <details className="disclosure">
          <summary>
            <small className="grow">
              {settled ? `${rest.length} more that Reins can run` : 'Looking for more…'}
            </small>
          </summary>
          {rest.map(row)}
        </details>
      )}
    </>
  );
}
