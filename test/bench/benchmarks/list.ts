import { browser } from './browser.ts';
import { changes } from './changes.ts';
import { checks } from './checks.ts';
import { cli } from './cli.ts';
import { history } from './history.ts';
import { hooks } from './hooks.ts';
import { board, inbox } from './inbox.ts';
import { remote } from './remote.ts';
import { agents, sessions, switching } from './sessions.ts';
import { soak } from './soak.ts';
import { shell, start } from './start.ts';
import { frozen, log, volume, workloads } from './throughput.ts';
import { echo, interrupt } from './typing.ts';

/** Each is `{ name, about, run }`. With `optIn` it runs only if named, and with `once` it ignores `--runs`. */
export const BENCHMARKS = [
  start,
  shell,
  echo,
  log,
  workloads,
  volume,
  frozen,
  interrupt,
  sessions,
  switching,
  agents,
  cli,
  browser,
  remote,
  board,
  inbox,
  hooks,
  changes,
  checks,
  history,
  soak,
];
