import { dirname, join } from 'node:path';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Worktree, WorktreeAction } from '../../shared/worktree-api.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Operation } from '../ledger/operation.ts';
import type { Machine } from '../machines/machine.ts';
import type { Machines } from '../machines/machines.ts';
import type { Projects } from '../projects/projects.ts';
import { runJob } from './job.ts';
import type { WorktreeDetail, WorktreeRecord } from './records.ts';

const FIRST_STEPS: Record<WorktreeAction, string> = {
  prepare: 'Checking out',
  commit: 'Committing',
  merge: 'Merging',
  'pull-request': 'Pushing',
  remove: 'Removing',
  restore: 'Restoring',
  purge: 'Deleting',
};

/** What the code of an action works with. */
export interface Doing {
  machine: Machine;
  record: WorktreeRecord;
  projectPath: string;
  save(change: Partial<WorktreeRecord>): void;
  /** Stores what has been learnt, before the step that depends on it. */
  remember(detail: WorktreeDetail): void;
  step(words: string): void;
  /** Runs lines of `sh` in the worktree, in order. After a crash, none runs twice. */
  run(commands: string[]): Promise<void>;
}

interface Running {
  step: string;
  output: string;
  stop: AbortController;
  done: Promise<unknown>;
}

/** Beside the worktree, on its file system: the logs of its commands, and the worktree itself once removed. */
export const stateFolder = ({ root, id }: WorktreeRecord) => join(dirname(root), '.state', id);

/** Runs one action at a time on each worktree, under an entry in the ledger. */
export class Actions {
  readonly #parts: { ledger: Ledger; machines: Machines; projects: Projects };
  readonly #running = new Map<WorktreeRecord, Running>();

  constructor(parts: { ledger: Ledger; machines: Machines; projects: Projects }) {
    this.#parts = parts;
    for (const record of parts.projects.worktrees.all()) this.#markMoving(record);
  }

  progress(record: WorktreeRecord): Pick<Worktree, 'busy' | 'output'> {
    const operation = this.#open(record);
    if (!operation) return { busy: null, output: record.output };
    const { step = `Waiting for ${record.host ?? 'Reins'}`, output = '' } = this.#running.get(record) ?? {};
    return { busy: { action: operation.detail.action, step }, output };
  }

  requireIdle(record: WorktreeRecord): void {
    const { busy } = this.progress(record);
    if (busy) throw new ReinsError('refused', `The worktree "${record.name}" is busy: ${busy.step}.`);
  }

  /** Resolves once the action that is under way has ended, in whatever way. */
  async settled(record: WorktreeRecord): Promise<void> {
    await this.#running.get(record)?.done.catch(() => {});
  }

  cancel(record: WorktreeRecord): void {
    this.#running.get(record)?.stop.abort();
  }

  /** A new record is stored with its first action. */
  perform<Result>(
    record: WorktreeRecord,
    detail: WorktreeDetail,
    work: (doing: Doing) => Promise<Result>,
  ): Promise<Result> {
    const { ledger, projects } = this.#parts;
    this.requireIdle(record);
    const intent = { sessionId: record.id, kind: 'worktree', state: 'acting', detail } as const;
    const clear = () => projects.worktrees.save(record, { problem: null, output: '' });
    const [operation] = ledger.intend([intent], clear) as [Operation<'worktree'>];
    return this.#carryOut(record, operation, work);
  }

  /** Takes up an action that a crash or a lost connection left open. */
  takeUp(record: WorktreeRecord, work: (doing: Doing, detail: WorktreeDetail) => Promise<unknown>): void {
    const operation = this.#open(record);
    if (!operation || this.#running.has(record)) return;
    // A failure is shown on the worktree.
    this.#carryOut(record, operation, (doing) => work(doing, operation.detail)).catch(() => {});
  }

  #carryOut<Result>(
    record: WorktreeRecord,
    operation: Operation<'worktree'>,
    work: (doing: Doing) => Promise<Result>,
  ): Promise<Result> {
    const { ledger, projects } = this.#parts;
    const { promise: done, resolve } = Promise.withResolvers<Result>();
    const running = {
      step: FIRST_STEPS[operation.detail.action],
      output: '',
      stop: new AbortController(),
      done,
    };
    const publish = () => {
      this.#markMoving(record);
      projects.worktrees.changed.emit();
    };
    const attempt = async () => {
      try {
        const result = await work(this.#doing(record, operation, running));
        ledger.update(operation, { state: 'done' });
        return result;
      } catch (error) {
        // Only the host can say how it went, once it is back.
        if (isDisconnection(error)) throw error;
        const problem = visibleText(messageOf(error));
        projects.worktrees.save(record, { problem, output: running.output });
        ledger.update(operation, { state: 'failed', note: problem });
        throw error;
      } finally {
        this.#running.delete(record);
        publish();
      }
    };
    this.#running.set(record, running);
    publish();
    resolve(attempt());
    return done;
  }

  #doing(record: WorktreeRecord, operation: Operation<'worktree'>, running: Running): Doing {
    const { ledger, machines, projects } = this.#parts;
    const machine = machines.get(record.host);
    const projectPath = projects.get(record.projectId).path;
    const show = (part: 'step' | 'output', text: string) => {
      if (running[part] === text) return;
      running[part] = text;
      projects.worktrees.changed.emit();
    };
    return {
      machine,
      record,
      projectPath,
      save: (change) => projects.worktrees.save(record, change),
      remember: (detail) => ledger.update(operation, { detail }),
      step: (words) => show('step', words),
      async run(commands) {
        for (const [index, command] of commands.entries()) {
          if (running.stop.signal.aborted)
            throw new ReinsError('refused', `It was cancelled before "${command}".`);
          await machine.login.settled();
          show('step', `Running ${visibleText(command)}`);
          await runJob(machine, {
            folder: join(stateFolder(record), `${operation.id}-${index}`),
            command,
            cwd: record.path,
            env: {
              ...machine.login.env,
              REINS_PROJECT_PATH: projectPath,
              REINS_WORKTREE_PATH: record.path,
              REINS_WORKTREE_NAME: record.name,
            },
            stop: running.stop.signal,
            onOutput: (tail) => show('output', tail),
          });
          show('output', '');
        }
      },
    };
  }

  #open(record: WorktreeRecord): Operation<'worktree'> | undefined {
    return this.#parts.ledger.open(record.id, 'worktree')[0];
  }

  #markMoving(record: WorktreeRecord): void {
    const { moving } = this.#parts.projects.worktrees;
    if (['remove', 'restore'].includes(this.#open(record)?.detail.action ?? '')) moving.add(record);
    else moving.delete(record);
  }
}
