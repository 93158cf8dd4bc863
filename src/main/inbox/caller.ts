import { ReinsError } from '../../shared/errors.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { listProcesses } from '../system/process-tree.ts';
import { SESSION_ENV } from '../system/session-env.ts';
import { isShell } from './session-items.ts';

/** The nearest session that a process descends from. */
async function ancestorOf(pid: number, sessions: SessionList): Promise<Session | undefined> {
  const parents = new Map((await listProcesses(SESSION_ENV.session)).map((each) => [each.pid, each.parent]));
  const local = sessions.live().filter(({ facts }) => !facts?.remote);
  // A set visits what is added to it, and each member once, even if a reused pid has made a loop.
  const line = new Set([pid]);
  for (const each of line) {
    const session = local.find(({ view }) => view.pid === each);
    if (session) return session;
    line.add(parents.get(each) ?? each);
  }
  return undefined;
}

/**
 * Keeps an agent from answering for the user with the `reins` command, even with its environment cleared. The
 * command says where it runs, so this is no barrier to a program that talks to the socket itself.
 */
export async function requireUser(
  from: { session?: string; pid: number },
  sessions: SessionList,
): Promise<void> {
  const named = sessions.all().find(({ id }) => id === from.session);
  const agent = [named, await ancestorOf(from.pid, sessions)].find((session) => session && !isShell(session));
  if (!agent) return;
  throw new ReinsError(
    'refused',
    `This command runs inside a session of ${agent.label}, and only the user may answer. Use the window or a shell.`,
  );
}
