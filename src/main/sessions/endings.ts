import { constants } from 'node:os';
import type { SessionEnd } from '../../shared/model.ts';
import type { TerminalExit } from '../keeper/protocol.ts';
import { plainLine } from '../status/plain-text.ts';
import type { LaunchRecord } from '../store/records.ts';

const MAX_LAST_WORDS = 300;
const LAST_WORDS_ROWS = 3;
const FROM_OUTSIDE = ['SIGHUP', 'SIGTERM', 'SIGKILL'];
/** Programs that catch a signal exit with this plus its number. */
const SIGNAL_EXIT_BASE = 128;

/** Why a launch that nobody stopped has ended. Without an `exit`, its keeper died with it. */
export function explainEnd(
  label: string,
  launch: LaunchRecord,
  exit: TerminalExit | undefined,
  lastScreen: () => string,
): SessionEnd {
  if (!exit || exit.exitCode === null) {
    return launch.phase === 'planned'
      ? { reason: 'interrupted', message: `Reins was interrupted while it was starting ${label}.` }
      : { reason: 'interrupted', message: `${label} was cut off by a restart or a crash.` };
  }
  const number = exit.signal || exit.exitCode - SIGNAL_EXIT_BASE;
  const signal = Object.entries(constants.signals).find(([, value]) => value === number)?.[0];
  if (signal && FROM_OUTSIDE.includes(signal))
    return { reason: 'interrupted', message: `${label} was ended by ${signal}.` };

  const how = exit.signal
    ? `was ended by ${signal}`
    : `exited${exit.exitCode ? ` with code ${exit.exitCode}` : ''}`;
  if (launch.cameUp || launch.hooks.heard) return { reason: 'exited', message: `${label} ${how}.` };
  const rows = lastScreen()
    .split('\n')
    .filter((row) => row.trim() !== '');
  const words = plainLine(rows.slice(-LAST_WORDS_ROWS).join(' '), MAX_LAST_WORDS);
  return { reason: 'failed', message: `${label} ${how} before it was ready${words ? `: ${words}` : '.'}` };
}
