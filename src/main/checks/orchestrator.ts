import type { ReviewMoment } from '@reins/harness-sdk';
import { bySeverity, type Finding, meetsGate, placeOf, sourceOf } from '../../shared/checks.ts';
import type { CheckSetup, OpenFinding } from '../../shared/checks-api.ts';
import { counted } from '../../shared/counted.ts';
import { plainLine } from '../status/plain-text.ts';

export const MAX_TEXT_LENGTH = 8000;
const MAX_LISTED = 25;
const MAX_MESSAGE_LENGTH = 400;
const MAX_OUTPUT_LENGTH = 3000;
/** Messages after edits, between two times that the user attends to the agent. */
export const MAX_TELLS = 25;

export interface Spent {
  /** How often the agent has been made to go on. */
  rounds: number;
  tells: number;
}

/** `tell` informs the agent, and `hold` keeps it from finishing. `give-up` leaves the findings to the user. */
export type Verdict =
  | { action: 'pass' }
  | { action: 'give-up'; findings: OpenFinding[] }
  | { action: 'tell' | 'hold'; findings: OpenFinding[]; text: string; spent: Spent };

function entryOf(finding: Finding): string {
  const { severity, message, path } = finding;
  const head = `- ${severity} ${plainLine(`${placeOf(finding)} (${sourceOf(finding)})`, MAX_MESSAGE_LENGTH)}:`;
  if (path !== null || !message.includes('\n')) return `${head} ${plainLine(message, MAX_MESSAGE_LENGTH)}`;
  const lines = message.slice(-MAX_OUTPUT_LENGTH).toWellFormed().split('\n');
  return [head, ...lines.map((line) => line.replace(/[^\P{Cc}\t]/gu, ''))].join('\n  ');
}

/** The same findings, in any order, give the same text: the gravest first, and only as many as fit. */
export function listFindings(findings: readonly Finding[]): string {
  const entries: string[] = [];
  let room = MAX_TEXT_LENGTH - 500;
  for (const finding of findings.toSorted(bySeverity).slice(0, MAX_LISTED)) {
    const entry = entryOf(finding).slice(0, MAX_TEXT_LENGTH / 2);
    room -= entry.length + 1;
    if (room < 0) break;
    entries.push(entry);
  }
  const rest = findings.length - entries.length;
  return [...entries, ...(rest > 0 ? [`- and ${rest} more`] : [])].join('\n');
}

function tellOf(findings: readonly Finding[], request: string): string {
  const count = counted(findings.length, 'finding');
  return `Reins ran this project's checks. Your changes have introduced ${count}:\n${listFindings(findings)}\n${request}`;
}

/** What to do about the findings that a session has introduced. */
export function decide(
  { mode, gate, rounds }: Pick<CheckSetup, 'mode' | 'gate' | 'rounds'>,
  moment: ReviewMoment,
  open: readonly OpenFinding[],
  spent: Spent,
): Verdict {
  if (mode !== 'feedback' && mode !== 'block') return { action: 'pass' };
  const untold = open.filter(({ told }) => !told);
  if (moment === 'edit') {
    if (untold.length === 0 || spent.tells >= MAX_TELLS) return { action: 'pass' };
    const text = tellOf(untold, 'Fix these as part of your work.');
    return { action: 'tell', findings: untold, text, spent: { ...spent, tells: spent.tells + 1 } };
  }

  const gated = mode === 'block' ? open.filter((finding) => meetsGate(finding, gate)) : [];
  if (spent.rounds >= rounds)
    return gated.length > 0 ? { action: 'give-up', findings: gated } : { action: 'pass' };
  const next = { ...spent, rounds: spent.rounds + 1 };
  if (gated.length > 0) {
    const text = tellOf(gated, `Fix these before you finish. This is round ${next.rounds} of ${rounds}.`);
    return { action: 'hold', findings: gated, text, spent: next };
  }
  if (untold.length === 0) return { action: 'pass' };
  return { action: 'tell', findings: untold, text: tellOf(untold, 'Fix these.'), spent: next };
}
