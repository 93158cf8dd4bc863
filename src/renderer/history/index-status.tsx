import { TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import type { HistoryProblems } from '../../shared/history-api.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';

/** How often a screen takes in what has been indexed so far. */
const CATCH_UP_MS = 2000;

interface IndexState extends HistoryProblems {
  /** Refreshes under way. */
  running: number;
  fraction: number | null;
  /** The time of the last change that screens should show. */
  revision: number;
}

export const useIndex = create<IndexState>(() => ({
  running: 0,
  fraction: null,
  revision: 0,
  problems: [],
  problemCount: 0,
}));

api.on('historyProgress', ({ doneBytes, totalBytes }) =>
  useIndex.setState(({ revision }) => ({
    fraction: doneBytes / totalBytes,
    revision: performance.now() - revision > CATCH_UP_MS ? performance.now() : revision,
  })),
);

async function refresh(): Promise<void> {
  useIndex.setState(({ running }) => ({ running: running + 1, ...(running === 0 && { fraction: null }) }));
  const outcome = await api
    .call('history.refresh', {})
    .catch((error) => ({ problems: [messageOf(error)], problemCount: 1 }));
  useIndex.setState(({ running }) => ({
    ...outcome,
    running: running - 1,
    fraction: null,
    revision: performance.now(),
  }));
}

/** Refreshes the index while it is on show: at first, after each turn, and on coming back to the window. */
export function IndexStatus() {
  const { running, fraction, problems, problemCount } = useIndex();
  const lastTurn = useHost((host) =>
    Math.max(0, ...[...host.sessions.values()].map((each) => each.finishedAt ?? 0)),
  );
  useEffect(() => {
    void refresh();
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, [lastTurn]);

  if (running > 0 && fraction !== null) {
    return (
      <label className="index-status index-progress">
        Reading transcripts
        <progress value={fraction} />
      </label>
    );
  }
  if (problemCount === 0) return null;
  return (
    <details className="index-status">
      <summary>
        <TriangleAlert aria-hidden />
        {problemCount === 1 ? '1 problem' : `${problemCount} problems`} in reading transcripts
      </summary>
      <ul>
        {problems.map((problem) => (
          <li key={problem} className="note">
            {problem}
          </li>
        ))}
      </ul>
    </details>
  );
}
