import type { HookForwarder, JsonObject } from '@reins/harness-sdk';
import { SESSION_ENV } from '../system/session-env.ts';
import script from './forward.sh?raw';

export const FORWARDER_FILE = 'forward.sh';
export const SPOOL_FOLDER = 'spool';
/** Only a launch on a host has this script. */
export const PANE_FILE = 'pane.sh';

const path = `"$${SESSION_ENV.hook}"`;

export const forwarder: HookForwarder = {
  // `exec` makes the CLI itself the script's parent, whichever shell runs this line. A CLI takes some exit
  // codes as a veto, so even a missing script ends in 0.
  command: (event) => `exec /bin/sh -c '[ -r ${path} ] && . ${path}; exit 0' reins-hook ${event}`,
};

/** Each launch has its own copy, so an update of Reins never changes the script under a running agent. */
export function forwarderFiles(answers: Readonly<Record<string, JsonObject>>): Record<string, string> {
  const entries = Object.entries(answers).map(([event, answer]) => [
    `answers/${event}`,
    JSON.stringify(answer),
  ]);
  return { [FORWARDER_FILE]: script, ...Object.fromEntries(entries) };
}
