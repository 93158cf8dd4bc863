import type { Reading } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import type { Explanation } from '../../shared/inbox-api.ts';
import type { Status } from '../../shared/model.ts';
import type { StatusReport } from '../keeper/protocol.ts';
import type { Session } from '../sessions/session.ts';
import { plainLine } from '../status/plain-text.ts';

const MAX_QUOTE_LENGTH = 160;

const STATES: Record<Reading['state'] | StatusReport['state'], string> = {
  working: 'it is working',
  'needs-you': 'it is waiting for you',
  blocked: 'it is waiting for you',
  idle: 'it is idle',
  done: 'its turn is done',
  error: 'it has failed',
};

const quote = (text: string) => `"${plainLine(text, MAX_QUOTE_LENGTH)}"`;

function saying(state: keyof typeof STATES, detail: string | null | undefined): string {
  return `${STATES[state]}${detail ? `: ${quote(detail)}` : '.'}`;
}

function read(adapter: () => Reading | undefined): string {
  try {
    const reading = adapter();
    return reading
      ? `Shows that ${saying(reading.state, reading.detail)}`
      : 'Shows no state that Reins knows.';
  } catch (error) {
    return `Could not be read: ${messageOf(error)}`;
  }
}

function verdict({ view, label }: Session): string {
  if (view.end) return view.end.message;
  if (view.state === 'disconnected')
    return `Reins cannot reach the terminal of ${label}, which may still be running.`;
  const reasons: Record<Status['evidence'], string> = {
    report: `${label} reported this state itself.`,
    hook: `A hook from ${label} decided this state.`,
    title: "The terminal's title decided this state.",
    screen: 'The text on the screen decided this state.',
    question: `${label} has asked you a question, which is in the inbox.`,
    process: `${label} has been started, and has not yet shown that it is ready.`,
    none: `Nothing that ${label} has sent or drawn tells its state, and Reins does not guess.`,
  };
  return reasons[view.evidence];
}

function sources({ facts, harness, record, view }: Session): Explanation['sources'] {
  if (!facts) return [];
  const { hasHooks, hooks } = record.launch;
  const report =
    facts.reports.find(({ state }) => state === 'blocked') ?? facts.reports.find(({ id }) => id === '');
  const subagents = hooks.subagents.length > 0 ? ` Subagents running: ${hooks.subagents.length}.` : '';
  const noHook = hasHooks ? 'None has told a state yet.' : 'This session has none.';
  const source = (evidence: Status['evidence'], name: string, says: string, at?: number) => ({
    name,
    says,
    at: at || null,
    decided: view.evidence === evidence,
  });
  return [
    source(
      'report',
      'Status report',
      report ? `Says that ${saying(report.state, report.message)}` : 'The CLI sends none.',
      report?.at,
    ),
    source(
      'hook',
      'Hooks',
      (hooks.last
        ? `The last said that ${saying(hooks.last.reading.state, hooks.last.reading.detail)}`
        : noHook) + subagents,
      hooks.last?.at,
    ),
    source(
      'title',
      'Title',
      facts.title ? read(() => harness?.observe?.title?.(facts.title)?.reading) : 'None is set.',
      facts.title ? facts.titleAt : 0,
    ),
    source(
      'screen',
      'Screen',
      read(() => harness?.observe?.screen?.(facts)),
      facts.outputAt,
    ),
  ];
}

/** In plain words: what decided a session's state, and what each source of evidence says now. */
export function explain(session: Session): Explanation {
  const { state, since, limitedDetection } = session.view;
  return { state, since, verdict: verdict(session), sources: sources(session), limitedDetection };
}
