import type { Harness } from '../../shared/model.ts';
import './harnesses.css';

/** A session may outlive its harness's place on the roster. */
export function HarnessIcon({ harness }: { harness: Harness | undefined }) {
  if (!harness) return null;
  return (
    <svg className="harness-icon" viewBox="0 0 24 24" color={harness.icon.color} aria-hidden>
      <path d={harness.icon.path} />
    </svg>
  );
}
