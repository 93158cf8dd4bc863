import { execFileSync } from 'node:child_process';
import { globSync, readdirSync, readFileSync } from 'node:fs';
import { until } from './until.ts';

/** Empty once the process has gone, or when it is not ours to read. */
export function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function stat(pid) {
  const text = procFile(pid, 'stat');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return {
    pid: Number(pid),
    alive: text !== '' && fields[0] !== 'Z',
    parent: Number(fields[1]),
    started: Number(fields[19]),
  };
}

export const argvOf = (pid) => procFile(pid, 'cmdline').split('\0').slice(0, -1);

export const threadNamesOf = (pid) =>
  globSync('*/comm', { cwd: `/proc/${pid}/task` }).map((name) => procFile(pid, `task/${name}`).trim());

export const envOf = (pid) =>
  Object.fromEntries(
    procFile(pid, 'environ')
      .split('\0')
      .map((entry) => entry.split(/=(.*)/s)),
  );

/** The pids that this test run started with `HOME` set to `home`, and their descendants, detached or not. */
export function processesOf(home) {
  if (process.platform !== 'linux') {
    const lines = execFileSync('ps', ['-xEww', '-o', 'pid=,command='], { encoding: 'utf8' }).split('\n');
    return lines
      .filter((line) => `${line} `.includes(` HOME=${home} `))
      .map((line) => Number.parseInt(line, 10));
  }
  const since = stat(process.pid).started;
  const recent = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(stat)
    .filter(({ alive, started }) => alive && started >= since);
  const pids = new Set(recent.map(({ pid }) => pid).filter((pid) => envOf(pid).HOME === home));
  for (const pid of pids) {
    for (const child of recent) if (child.parent === pid) pids.add(child.pid);
  }
  return [...pids];
}

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Like a power cut: all are frozen first, so that none sees another die. */
export function killProcessesOf(home) {
  return until('every process of the scratch world to end', () => {
    const pids = processesOf(home);
    for (const pid of pids) signal(pid, 'SIGSTOP');
    for (const pid of pids) signal(pid, 'SIGKILL');
    return pids.length === 0;
  });
}
