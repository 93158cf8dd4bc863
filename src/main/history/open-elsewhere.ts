import { basename, join } from 'node:path';
import type { HarnessRegistration, HistoryAdapter } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import type { PastConversation } from '../../shared/history-api.ts';
import { type ListedFile, listFiles } from '../machines/list-files.ts';
import { type Machine, runScript } from '../machines/machine.ts';

const PROBE = { timeoutMs: 10_000, maxBytes: 64 * 1024 * 1024 };
const MAX_MARK_BYTES = 16 * 1024;
/** `ps` gives ages in whole seconds. */
const AGE_SLACK_MS = 1000;

interface Running {
  pid: number;
  parent: number;
  startedAt: number;
  args: string;
}

async function listProcesses(machine: Machine): Promise<Running[]> {
  const stdout = (await runScript(machine, 'ps -xww -o pid=,ppid=,etime=,args=', [], PROBE)).toString();
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(?:(\d+)-)?([\d:]+) (.*)$/gm)].map(
    ([, pid, parent, days = 0, clock = '', args = '']) => {
      const seconds = clock.split(':').reduce((total, part) => total * 60 + Number(part), 0);
      const startedAt = Date.now() - (Number(days) * 86_400 + seconds) * 1000 - AGE_SLACK_MS;
      return { pid: Number(pid), parent: Number(parent), startedAt, args: args.trim() };
    },
  );
}

async function lockHolder(machine: Machine, path: string, inode: string): Promise<number | undefined> {
  if (machine.platform !== 'linux') {
    // It exits with 1 when no process has the file open.
    const { stdout } = await machine.run(['lsof', '-t', '--', path], PROBE);
    return Number.parseInt(stdout.toString(), 10) || undefined;
  }
  const locks = await runScript(machine, 'cat /proc/locks', [], PROBE);
  const lock = new RegExp(` (\\d+) \\w+:\\w+:${inode} `).exec(locks.toString());
  return lock ? Number(lock[1]) : undefined;
}

async function markedPids(
  machine: Machine,
  marks: NonNullable<HistoryAdapter['openMarks']>,
  root: string,
  id: string,
) {
  const pidOf = async ({ path, inode }: ListedFile) => {
    if (!marks.pid) return lockHolder(machine, join(root, path), inode);
    const text = await machine.readFile(join(root, path), MAX_MARK_BYTES).catch(() => undefined);
    return marks.pid({ path, text: text?.toString() ?? '' }, id);
  };
  return Promise.all((await listFiles(machine, root, [marks.pattern(id)])).map(pidOf));
}

/**
 * Why a conversation must not be resumed, or null: two processes that write to one transcript tangle it.
 * `ours` are the first processes of Reins's own sessions, whose conversations are known exactly.
 */
export async function whyOpenElsewhere(
  machine: Machine,
  { label, command, transcript }: HarnessRegistration,
  root: string,
  { id, cwd, updatedAt }: PastConversation,
  ours: readonly (number | null)[],
): Promise<string | null> {
  if (typeof command !== 'string') return null;
  try {
    const processes = await listProcesses(machine);
    const family = new Set(processes.filter(({ pid }) => ours.includes(pid)));
    for (const { pid } of family) for (const other of processes) if (other.parent === pid) family.add(other);
    const others = processes.filter((each) => !family.has(each));

    const marks = transcript?.history?.openMarks;
    if (marks) {
      const pids = await markedPids(machine, marks, root, id);
      // A crash leaves its mark behind, and the pid may be a stranger's by now.
      const holder = others.find(({ pid, args }) => pids.includes(pid) && args.includes(command));
      return holder ? `${label} has it open in process ${holder.pid}.` : null;
    }

    // This CLI leaves no mark, so the evidence is a process that could have written the last message.
    for (const { pid, args, startedAt } of others) {
      const program = args
        .split(' ')
        .filter((word) => !word.startsWith('-'))
        .slice(0, 2);
      if (!program.some((word) => basename(word).replace(/\.\w+$/, '') === command)) continue;
      if (args.includes(id)) return `${label} has it open in process ${pid}.`;
      if (
        startedAt < updatedAt &&
        (await machine.resolve(`/proc/${pid}/cwd`).catch(() => undefined))?.path === cwd
      )
        return `${label} is running in its folder (process ${pid}) and may have it open.`;
    }
    return null;
  } catch (error) {
    return `Reins cannot tell whether ${label} has it open: ${messageOf(error)}.`;
  }
}
