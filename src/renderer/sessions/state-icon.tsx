import type { ReactNode } from 'react';
import type { SessionState } from '../../shared/model.ts';
import './sessions.css';

export const STATE_LABELS: Record<SessionState, string> = {
  starting: 'Starting',
  working: 'Working',
  'needs-you': 'Needs you',
  idle: 'Idle',
  error: 'Error',
  limited: 'Rate limited',
  unknown: 'Unknown',
  disconnected: 'Disconnected',
  exited: 'Ended',
};

const ring = <circle cx="7" cy="7" r="5.25" />;

/** Every state has its own shape, so that none is told by colour alone. */
const SHAPES: Record<SessionState, ReactNode> = {
  starting: <circle cx="7" cy="7" r="5.25" strokeDasharray="1.5 2.62" />,
  working: (
    <>
      {ring}
      <path d="M7 3.75a3.25 3.25 0 0 1 0 6.5z" fill="currentColor" stroke="none" />
    </>
  ),
  'needs-you': (
    <>
      <path d="M7 1 13 7 7 13 1 7z" fill="currentColor" />
      <path d="M7 4.2v3M7 9.7v.1" stroke="var(--bg-pane)" />
    </>
  ),
  idle: ring,
  error: <path d="M7 1.75 12.75 12H1.25zM7 6v2M7 10v.1" />,
  limited: <path d="M3.5 1.75h7L3.5 12.25h7z" />,
  unknown: <path d="M4.5 4.75a2.5 2.5 0 1 1 3.6 2.2C7.4 7.3 7 7.8 7 8.75M7 11.5v.1" />,
  disconnected: (
    <>
      {ring}
      <path d="m3.5 10.5 7-7" />
    </>
  ),
  exited: <rect x="3.5" y="3.5" width="7" height="7" rx="1" fill="currentColor" stroke="none" />,
};

/** With `of`, a session's id, a hover says how that session's state was decided. */
export function StateIcon({ state, of }: { state: SessionState; of?: string }) {
  return (
    <svg
      className="state-icon"
      data-tone={state}
      data-explain={of}
      viewBox="0 0 14 14"
      role="img"
      aria-label={STATE_LABELS[state]}
    >
      {SHAPES[state]}
    </svg>
  );
}
