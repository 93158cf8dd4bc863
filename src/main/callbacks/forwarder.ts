import type { HookForwarder, JsonObject } from '@reins/harness-sdk';
import { SESSION_ENV } from '../system/session-env.ts';
import script from './forward.sh?raw';

export const FORWARDER_FILE = 'forward.sh';
export const SPOOL_FOLDER = 'spool';
/** Only a launch on a host has this script. */
export const PANE_FILE = 'pane.sh';

const path = `"$${SESSION_ENV.hook}"`;

// `exec` makes the CLI itself the script's parent, whichever shell runs this line. A CLI takes some exit
// codes as a veto, so even a missing script ends in 0.
const command = (event: string) =>
  `exec /bin/sh -c '[ -r ${path} ] && . ${path}; exit 0' reins-hook ${event}`;

export const forwarder: HookForwarder = {
  command,
  decision: (event) => `${command(event)} wait`,
  review: (event) => `${command(event)} review`,
  pause: command('- pause'),
};

/** The id under which the hook of a spooled event waits, if it does. It is safe in a path and in a shell word. */
export function waiterOf(eventFile: string): string | undefined {
  return /^\d+\.(\d+_\d+)\.\w+$/.exec(eventFile)?.[1];
}

/** Each launch has its own copy, so an update of Reins never changes the script under a running agent. */
export function forwarderFiles(answers: Readonly<Record<string, JsonObject>>): Record<string, string> {
  const entries = Object.entries(answers).map(([event, answer]) => [
    `answers/${event}`,
    JSON.stringify(answer),
  ]);
  return { [FORWARDER_FILE]: script, ...Object.fromEntries(entries) };
}
