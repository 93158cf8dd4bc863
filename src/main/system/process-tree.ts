import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

/** How long a CLI has to save its conversation after the hang-up. */
const HANG_UP_GRACE_MS = 2000;
const KILL_LIMIT_MS = 5000;
const POLL_MS = 25;
export const MAX_LISTING_BYTES = 256 * 1024 * 1024;
/** For macOS's `ps`. `parsePs` reads what it prints. */
export const PS_ARGS = ['-axwwE', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The leader of its session, or of its process group where sessions cannot be read. */
  leader: number;
  /** Tells it from a later process with the same pid. */
  started: string;
  marked: boolean;
}

export interface ProcessFamily {
  /** A `NAME=value` entry in the environment of the first process, which its descendants inherit. */
  marker: string;
  /** The first process, if it is known to be alive. A pid from an old record may be a stranger's by now. */
  root?: number;
  /** Processes that stay, with their descendants, even if the family started them. */
  spared: readonly number[];
}

/** The processes of one machine. */
export interface ProcessTable {
  list(marker: string): Promise<ProcessEntry[]>;
  signal(pids: number[], name: 'SIGHUP' | 'SIGKILL'): unknown;
}

const HERE: ProcessTable = { list: listProcesses, signal };

/** Hangs up on a family of processes, kills what stays, and returns the pids that would not die. */
export async function endProcesses(family: ProcessFamily, table = HERE): Promise<number[]> {
  const startedAt = performance.now();
  const known = new Map<number, string>();
  for (let root = family.root; ; root = undefined) {
    const members = selectFamily(await table.list(family.marker), { ...family, root }, known);
    const elapsed = performance.now() - startedAt;
    if (members.length === 0 || elapsed > KILL_LIMIT_MS) return members.map(({ pid }) => pid);
    const isLate = elapsed > HANG_UP_GRACE_MS;
    const due = members
      .filter(({ pid, started }) => isLate || known.get(pid) !== started)
      .map(({ pid }) => pid);
    if (due.length > 0) await table.signal(due, isLate ? 'SIGKILL' : 'SIGHUP');
    for (const { pid, started } of members) known.set(pid, started);
    await sleep(POLL_MS);
  }
}

/** `known` holds earlier members, which stay members after the parent that tied them in has died. */
export function selectFamily(
  processes: readonly ProcessEntry[],
  { root, spared }: Omit<ProcessFamily, 'marker'>,
  known: ReadonlyMap<number, string>,
): ProcessEntry[] {
  const eligible = processes.filter(({ pid }) => !spared.includes(pid));
  const members = new Set(
    eligible.filter(({ pid, marked, started }) => marked || pid === root || known.get(pid) === started),
  );
  for (const { pid } of members) {
    for (const other of eligible) if (other.parent === pid || other.leader === pid) members.add(other);
  }
  return [...members];
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It has gone, or it is another user's and is reported if it stays.
    }
  }
}

export async function listProcesses(marker: string): Promise<ProcessEntry[]> {
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('/bin/ps', PS_ARGS, {
      env: { LC_ALL: 'C' },
      maxBuffer: MAX_LISTING_BYTES,
    });
    return parsePs(stdout, marker);
  }
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const entries = await Promise.all(pids.map((pid) => readProcEntry(pid, marker)));
  return entries.filter((entry) => entry !== undefined);
}

async function readProcEntry(pid: string, marker: string): Promise<ProcessEntry | undefined> {
  // A process may end, or be another user's, at any point.
  const read = (name: string) => readFile(`/proc/${pid}/${name}`, 'latin1').catch(() => '');
  const entry = parseStat(await read('stat'));
  return entry && { ...entry, marked: `\0${await read('environ')}`.includes(`\0${marker}\0`) };
}

/** The fields of `/proc/<pid>/stat` that follow the command's name, which may hold anything. */
export function statFields(stat: string): string[] {
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** Reads the text of `/proc/<pid>/stat`. A zombie counts as gone. */
export function parseStat(stat: string): Omit<ProcessEntry, 'marked'> | undefined {
  const fields = statFields(stat);
  if (stat === '' || fields[0] === 'Z') return undefined;
  return {
    pid: Number.parseInt(stat, 10),
    parent: Number(fields[1]),
    leader: Number(fields[3]),
    started: fields[19] ?? '',
  };
}

export function parsePs(listing: string, marker: string): ProcessEntry[] {
  const rows = listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w+ \w+ +\d+ [\d:]+ \d+) (.*)$/gm);
  return [...rows].map(([, pid, parent, leader, started = '', command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
    started,
    marked: ` ${command} `.includes(` ${marker} `),
  }));
}
