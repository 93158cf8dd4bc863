import type { Reading, ScreenReading } from '@reins/harness-sdk';
import type { Status } from '../../shared/model.ts';
import type { StatusReport } from '../keeper/protocol.ts';

/** How long a CLI that has drawn something gets to say what state it is in. */
const START_GRACE_MS = 5000;
/** How long a CLI may stay silent before it no longer counts as starting. */
const SILENT_START_MS = 60_000;
/** How long an idle CLI may still be about to take its first prompt. */
const FIRST_PROMPT_GRACE_MS = 10_000;
/** How long a CLI gets to draw what a hook has announced. */
const DRAW_GRACE_MS = 3000;

/** Everything known about a running CLI. Sources are listed from the most to the least trusted. */
export interface Evidence {
  reports: readonly StatusReport[];
  hook: { reading: Reading; at: number } | null;
  /** A request that the terminal does not show, because its hook waits for the inbox. */
  held?: string;
  /** When such a hook was last let go, so that the terminal would ask. */
  handedOverAt?: number;
  subagents: number;
  title: { reading: Reading; at: number } | null;
  screen: ScreenReading | null;
  /** When the screen was last seen to show a dialog, or 0. */
  dialogAt: number;
  /** When it last wrote anything, or 0. */
  outputAt: number;
  startedAt: number;
  /** It was given a first prompt and has not begun on it. */
  awaitsFirstTurn: boolean;
  /** It announces its state once ready, so an input box drawn before that proves nothing. */
  announcesItself: boolean;
  /** It draws long before it gives any evidence. */
  slowStart?: boolean;
}

export interface Verdict extends Status {
  /** When the verdict changes by itself, if no new evidence comes. */
  expiresAt?: number;
}

/** No timeout alone ends `working`: a tool call may be silent for as long as it likes. */
export function reduceStatus(evidence: Evidence, now: number): Verdict {
  const main = evidence.reports.find(({ id }) => id === '');
  const found =
    waiting(evidence, main) ??
    heldBack(evidence, now) ??
    (main ? reported(evidence, main) : inferred(evidence, now));
  const startingUntil = startDeadline(evidence, found, main);
  if (now < startingUntil)
    return { state: 'starting', detail: null, evidence: 'process', expiresAt: startingUntil };
  return found ?? { state: 'unknown', detail: null, evidence: 'none' };
}

function startDeadline(
  evidence: Evidence,
  found: Status | undefined,
  main: StatusReport | undefined,
): number {
  const { startedAt, outputAt, awaitsFirstTurn, announcesItself, slowStart } = evidence;
  if (!found) return startedAt + (outputAt === 0 || slowStart ? SILENT_START_MS : START_GRACE_MS);
  if (found.state !== 'idle') return 0;
  if (awaitsFirstTurn) return (main?.at ?? outputAt) + FIRST_PROMPT_GRACE_MS;
  return announcesItself && !main && !evidence.hook ? startedAt + START_GRACE_MS : 0;
}

function status({ state, detail }: Reading, evidence: Status['evidence']): Status {
  return { state, detail: detail ?? null, evidence };
}

/** A wait is the one thing that must not be missed, and reports leave out menus and some questions. */
function waiting(
  { reports, hook, title, screen }: Evidence,
  main: StatusReport | undefined,
): Status | undefined {
  const asked = [hook?.reading, screen].find((reading) => reading?.state === 'needs-you')?.detail;
  const blocked = reports.find(({ state }) => state === 'blocked');
  if (blocked) return status({ state: 'needs-you', detail: blocked.message ?? asked }, 'report');
  if (title?.reading.state === 'needs-you' && title.at > (main?.at ?? 0)) {
    return status({ state: 'needs-you', detail: asked }, 'title');
  }
  // An answered dialog stays on screen for a moment after the report that work goes on.
  if (screen?.state === 'needs-you' && main?.state !== 'working') {
    return status({ state: 'needs-you', detail: asked }, 'screen');
  }
  return undefined;
}

/** The wait goes on between a hook's release and its dialog. */
function heldBack(evidence: Evidence, now: number): Verdict | undefined {
  const { held, handedOverAt = -Infinity, reports, dialogAt, hook } = evidence;
  if (held !== undefined) return status({ state: 'needs-you', detail: held }, 'hook');
  const expiresAt = handedOverAt + DRAW_GRACE_MS;
  const hasMovedOn = dialogAt >= handedOverAt || reports.some(({ at }) => at >= handedOverAt);
  if (hook?.reading.state !== 'needs-you' || hasMovedOn || now >= expiresAt) return undefined;
  return { ...status(hook.reading, 'hook'), expiresAt };
}

function reported({ reports, subagents }: Evidence, main: StatusReport): Status {
  const detail = main.message ?? undefined;
  if (main.state === 'working' || main.state === 'error')
    return status({ state: main.state, detail }, 'report');
  if (reports.some(({ state }) => state === 'working')) return status({ state: 'working' }, 'report');
  return subagents > 0 ? status({ state: 'working' }, 'hook') : status({ state: 'idle' }, 'report');
}

/** Hooks do not mark every interrupt or answered dialog, so later drawing can overrule the last one. */
function inferred(evidence: Evidence, now: number): Verdict | undefined {
  const { hook, subagents, title, screen, outputAt, dialogAt } = evidence;
  const drawn = drawnStatus(title?.reading, screen);
  const asked = hook?.reading.state === 'needs-you';
  const expiresAt = (hook?.at ?? 0) + DRAW_GRACE_MS;
  // A spinner may turn once more between the hook and its dialog.
  if (asked && dialogAt < hook.at && drawn?.state === 'working' && now < expiresAt)
    return { ...status(hook.reading, 'hook'), expiresAt };
  if (hook && screen?.sure && subagents === 0 && contradicts(screen, hook.reading)) {
    // A hook can also arrive after the last drawing, as when Esc overtakes it.
    return outputAt > hook.at || now >= expiresAt ? drawn : { ...status(hook.reading, 'hook'), expiresAt };
  }
  if (asked && !(screen && outputAt > hook.at)) return status(hook.reading, 'hook');
  if (subagents > 0) return status({ state: 'working' }, 'hook');
  if (!hook || asked) return drawn;
  const retitled = title && title.at > hook.at && screen?.state === title.reading.state;
  return retitled && hook.reading.state !== 'error' ? drawn : status(hook.reading, 'hook');
}

/** An agent that has failed looks idle. */
function contradicts(screen: Reading, hook: Reading): boolean {
  return screen.state !== hook.state && !(screen.state === 'idle' && hook.state === 'error');
}

/** A narrow pane or a tall status line hides signs of work, so either source may claim it. */
function drawnStatus(title: Reading | undefined, screen: Reading | null): Status | undefined {
  if (title?.state === 'working') return status(title, 'title');
  if (screen?.state === 'working' || screen?.state === 'error') return status(screen, 'screen');
  if (title) return status(title, 'title');
  return screen ? status(screen, 'screen') : undefined;
}
