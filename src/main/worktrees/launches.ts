import { join, relative } from 'node:path';
import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import type { Machines } from '../machines/machines.ts';
import { isInside } from '../projects/folders.ts';
import type { Projects } from '../projects/projects.ts';
import { Turns } from '../system/turns.ts';
import { placeWorktree } from './place.ts';
import { prepare } from './prepare.ts';
import type { WaitingLaunch, WorktreeDetail, WorktreeRecord } from './records.ts';
import type { Worktrees } from './worktrees.ts';

const MAX_WAITING = 20;

/** Gets a launch its worktree. The launch is stored with it until it has happened, so no failure loses a prompt. */
export class WorktreeLaunches {
  readonly #parts: { machines: Machines; projects: Projects; worktrees: Worktrees };
  /** Names are chosen one at a time in each project. */
  readonly #naming = new Turns();

  constructor(parts: { machines: Machines; projects: Projects; worktrees: Worktrees }) {
    this.#parts = parts;
  }

  /** Calls `start` with the place in the worktree that matches `cwd`, once the worktree is ready. */
  async launch<Started>(
    name: string,
    launch: WaitingLaunch,
    cwd: string,
    start: (cwd: string) => Promise<Started>,
  ): Promise<Started> {
    const { projects, worktrees } = this.#parts;
    const project = projects.get(launch.project);
    const record = await this.#naming.take(project.id, () => this.#claim(project, name, launch, cwd));
    if (!record.isPrepared) await worktrees.actions.settled(record);
    if (!record.isPrepared) throw this.#notReady(record);
    const from = projects.worktrees.around({ host: project.host, path: cwd })?.path ?? project.path;
    const same = join(record.path, isInside(from, cwd) ? relative(from, cwd) : '');
    // A folder that git does not track is not in the worktree.
    const isThere = await this.#parts.machines.get(project.host).resolve(same);
    const started = await start(isThere ? same : record.path);
    this.forget(record, launch.key);
    return started;
  }

  /** A bare checkout of a commit, on a new branch, which has not been set up. */
  async makeAt(project: Project, name: string, commit: string, task: string): Promise<WorktreeRecord> {
    const { machines, projects, worktrees } = this.#parts;
    const bare = { action: 'prepare', copy: [], commands: [] } satisfies WorktreeDetail;
    const { record, made } = await this.#naming.take(project.id, async () => {
      const machine = machines.get(project.host);
      const place = { machine, table: projects.worktrees, project, cwd: project.path };
      const record = await placeWorktree(place, name, { newWorktree: true, prompt: task });
      record.base.commit = commit;
      return { record, made: worktrees.actions.perform(record, bare, (doing) => prepare(doing, bare)) };
    });
    await made;
    return record;
  }

  forget(record: WorktreeRecord, key: string): void {
    this.#parts.projects.worktrees.save(record, {
      waiting: record.waiting.filter((each) => each.key !== key),
    });
  }

  async #claim(project: Project, name: string, launch: WaitingLaunch, cwd: string): Promise<WorktreeRecord> {
    const { machines, projects, worktrees } = this.#parts;
    const table = projects.worktrees;
    const own = table.all().filter(({ projectId, removal }) => projectId === project.id && !removal);
    const known =
      own.find(({ waiting }) => waiting.some(({ key }) => key === launch.key)) ??
      own.find((record) => record.name === name && !launch.newWorktree);
    if (known) {
      table.requireUsable({ host: known.host, path: known.root });
      if (launch.base !== undefined && launch.base !== known.base.branch)
        throw new ReinsError(
          'refused',
          `The worktree "${name}" exists, and did not start from ${launch.base}.`,
        );
      const task = ({ profile, persona, prompt }: WaitingLaunch) =>
        JSON.stringify([profile, persona, prompt]);
      const others = known.waiting.filter((each) => each.key !== launch.key && task(each) !== task(launch));
      if (others.length >= MAX_WAITING)
        throw new ReinsError(
          'refused',
          `${MAX_WAITING} launches are waiting for the worktree "${name}" already.`,
        );
      table.save(known, { waiting: [...others, launch] });
      return known;
    }
    const [record, { preparation }] = await Promise.all([
      placeWorktree({ machine: machines.get(project.host), table, project, cwd }, name, launch),
      worktrees.settingsOf({ projectId: project.id }),
    ]);
    record.waiting = [launch];
    // A failure is kept on the worktree, where every launch that waits for it finds it.
    worktrees.actions.perform(record, preparation, (doing) => prepare(doing, preparation)).catch(() => {});
    return record;
  }

  #notReady(record: WorktreeRecord): ReinsError {
    const { name, host, problem } = record;
    if (problem === null)
      return new ReinsError(
        'refused',
        `The link to ${host} was lost. The launch waits in the worktree "${name}".`,
      );
    return new ReinsError('set-up-failed', `The worktree "${name}" could not be set up. ${problem}`);
  }
}
