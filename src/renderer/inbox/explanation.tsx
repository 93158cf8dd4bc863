import { useCallback } from 'react';
import { ago } from '../../shared/elapsed.ts';
import { api } from '../host/connection.ts';
import { useSession } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { STATE_LABELS } from '../sessions/state-icon.tsx';
import './explanation.css';

const GAP = 8;

export function Explanation({ sessionId: id, anchor }: { sessionId: string; anchor: DOMRect }) {
  const { value } = useAnswer(
    useCallback(() => api.call('sessions.explain', { id }), [id]),
    useSession(id),
  );
  if (!value) return null;
  const { state, since, verdict, sources, limitedDetection } = value;
  const side =
    anchor.top < innerHeight / 2 ? { top: anchor.bottom + GAP } : { bottom: innerHeight - anchor.top + GAP };
  return (
    <div
      className="explanation"
      role="tooltip"
      style={{ ...side, left: `min(${anchor.left}px, 100vw - var(--width) - ${GAP}px)` }}
    >
      <p>
        <strong>{STATE_LABELS[state]}</strong> <small>{ago(since)}</small>
      </p>
      <p>
        {verdict} {limitedDetection}
      </p>
      <dl>
        {sources.map(({ name, says, at, decided }) => (
          <div key={name} data-decided={decided || undefined}>
            <dt>{name}</dt>
            <dd>
              {says} {at && <small>{ago(at)}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
