import type * as z from 'zod';
import type { ApiInput } from '../../shared/api.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { type EvalResult, suiteSchema } from '../../shared/goals-api.ts';
import type { ConversationSummary } from '../../shared/history-api.ts';
import { totalTokens } from '../../shared/usage.ts';
import { parseInput } from '../../shared/validation.ts';
import { nameFrom } from '../../shared/worktree-names.ts';
import { runProjectCommand, tailOf } from '../machines/project-command.ts';
import type { Projects } from '../projects/projects.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import { parseJsonc } from '../settings/jsonc.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import type { Goals } from './goals.ts';

const SETUP_LIMIT_MS = 10 * 60_000;

export interface EvalParts {
  goals: Goals;
  lifecycle: Lifecycle;
  projects: Projects;
  worktrees: Worktrees;
  summaryOf(session: Session): Promise<ConversationSummary | null> | ConversationSummary | null;
}

type Task = z.output<typeof suiteSchema>['goals'][number];
type Launch = ApiInput<'sessions.launch'> & { profile: string };

function readSuite(text: string): Task[] {
  try {
    return parseInput(suiteSchema, parseJsonc(text)).goals;
  } catch (error) {
    throw new ReinsError('invalid', `The suite cannot be used. ${messageOf(error)}`);
  }
}

async function setUp({ machine, record }: Session, line: string): Promise<void> {
  const options = { cwd: record.cwd, merged: true, timeoutMs: SETUP_LIMIT_MS };
  const { code, stdout } = await runProjectCommand(machine, ['/bin/sh', '-c', line], options);
  if (code !== 0)
    throw new ReinsError('refused', `Its set-up failed with code ${code}. ${tailOf(stdout)}`.trim());
}

/** The worktree goes where any removed one does, so it can be restored. */
async function clearAway({ lifecycle, projects, worktrees }: EvalParts, session: Session): Promise<void> {
  const worktree = projects.worktrees.around({ host: session.machine.host, path: session.record.cwd });
  // While the session is there, so is its sandbox.
  if (worktree) await worktrees.remove(worktree, (await worktrees.inspect(worktree)).digest, false);
  await lifecycle.remove(session);
}

async function attempt(
  parts: EvalParts,
  task: Task,
  launch: Launch,
  keep: boolean,
  abort: AbortSignal,
): Promise<EvalResult> {
  const { goals, lifecycle } = parts;
  const result: EvalResult = {
    ...{ goal: task.name, profile: launch.profile, outcome: 'failed', note: null },
    ...{ turns: 0, seconds: 0, tokens: null, sessionId: null },
  };
  let session: Session | undefined;
  try {
    const worktree = nameFrom(`eval ${task.name} ${launch.profile}`, 'eval');
    session = await lifecycle.launch({ ...launch, worktree, newWorktree: true });
    const { record } = session;
    session.change(() => Object.assign(record.titles, { user: `Eval: ${task.name}` }));
    if (task.setup) await setUp(session, task.setup);
    goals.start(session, task);
    const { outcome, note, turns, startedAt, endedAt } = await goals.wait(session, true, abort);
    Object.assign(result, { outcome: outcome === 'running' ? 'cancelled' : outcome, note, turns });
    result.seconds = Math.round(((endedAt ?? Date.now()) - startedAt) / 100) / 10;
  } catch (error) {
    result.note = messageOf(error);
  }
  if (!session) return result;
  try {
    result.sessionId = session.id;
    await lifecycle.stop(session);
    const tokens = (await parts.summaryOf(session))?.tokens;
    result.tokens = tokens ? totalTokens(tokens) : null;
    if (keep) return result;
    await clearAway(parts, session);
    result.sessionId = null;
  } catch (error) {
    result.note = `${result.note} Its session is kept. ${messageOf(error)}`;
  }
  return result;
}

/** One attempt at a time, so that their times can be compared. */
export async function evaluate(
  parts: EvalParts,
  { suite, profiles, keep, ...choices }: ApiInput<'evals.run'>,
  abort: AbortSignal,
  tell: (result: EvalResult, total: number) => void,
): Promise<EvalResult[]> {
  const tasks = readSuite(suite);
  const launches = profiles.map((profile) => ({ ...choices, profile }));
  for (const launch of launches) {
    const { harness } = await parts.lifecycle.rehearseLaunch(launch);
    if (harness.input?.kind !== 'prompt')
      throw new ReinsError('invalid', `${harness.label} cannot pursue a goal.`);
  }
  const results: EvalResult[] = [];
  for (const task of tasks) {
    for (const launch of launches) {
      if (abort.aborted) return results;
      const result = await attempt(parts, task, launch, keep, abort);
      results.push(result);
      tell(result, tasks.length * launches.length);
    }
  }
  return results;
}
