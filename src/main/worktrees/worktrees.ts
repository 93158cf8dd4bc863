import { hash } from 'node:crypto';
import { ReinsError } from '../../shared/errors.ts';
import type { Inventory, Worktree } from '../../shared/worktree-api.ts';
import { UNDO_DAYS } from '../../shared/worktree-words.ts';
import { hasConversations } from '../launch/choose-conversation.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { onHost } from '../machines/machine.ts';
import type { Machines } from '../machines/machines.ts';
import { isInside } from '../projects/folders.ts';
import type { Projects } from '../projects/projects.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Supervisor } from '../sessions/supervisor.ts';
import type { Configuration } from '../settings/configuration.ts';
import { Actions, type Doing } from './actions.ts';
import { Checkout } from './checkout.ts';
import * as finish from './finish.ts';
import { type Contents, readContents, takeInventory } from './inventory.ts';
import { firstFree } from './place.ts';
import { prepare } from './prepare.ts';
import type { WorktreeDetail, WorktreeRecord } from './records.ts';
import { purge, remove, requireUnlocked, restore } from './removal.ts';

const UNDO_MS = UNDO_DAYS * 24 * 60 * 60 * 1000;

export interface WorktreeParts {
  configuration: Configuration;
  ledger: Ledger;
  machines: Machines;
  projects: Projects;
  sessions: SessionList;
  supervisor: Supervisor;
}

/** What the user can do with a worktree. Every check comes before the ledger's entry, and that before git. */
export class Worktrees {
  readonly actions: Actions;
  readonly #parts: WorktreeParts;

  constructor(parts: WorktreeParts) {
    this.#parts = parts;
    this.actions = new Actions(parts);
  }

  /** Call it once the sessions are known to be running or not, since a removal stops them. */
  start(): void {
    const { machines } = this.#parts;
    machines.changed.on(({ host, link }) => link.isUp && this.#tend(host));
    for (const host of [null, ...machines.remotes().flatMap(({ host, link }) => (link.isUp ? host : []))])
      this.#tend(host);
  }

  views(): Worktree[] {
    return this.#parts.projects.worktrees.all().map((record) => {
      const { id, projectId, host, name, branch, root, path, createdAt, task, comparison, removal } = record;
      return {
        ...{ id, projectId, host, name, branch, root, path, createdAt, task, comparison },
        ...this.actions.progress(record),
        base: record.base.branch,
        phase: removal ? 'removed' : record.isPrepared ? 'ready' : 'incomplete',
        problem: record.problem,
        notes: record.notes,
        waiting: record.waiting.map(({ key, profile, persona, prompt = null }) => {
          return { key, agent: persona ?? profile ?? '', prompt };
        }),
        pullRequest: record.pullRequest,
        undoUntil: removal && removal.at + UNDO_MS,
      };
    });
  }

  /** Its commands are the project's own trusted ones, never those of the worktree, which an agent can edit. */
  async settingsOf({ projectId }: Pick<WorktreeRecord, 'projectId'>) {
    const { configuration, projects } = this.#parts;
    const { settings, state } = await (await configuration.fileOf(projects.get(projectId))).read();
    const { copy = [], setup = [], teardown = [] } = settings.worktrees ?? {};
    return {
      preparation: { action: 'prepare', copy, commands: setup } as const,
      teardown,
      notice: state.notice,
    };
  }

  async setUp(record: WorktreeRecord): Promise<void> {
    const { preparation } = await this.settingsOf(record);
    this.#requirePresent(record);
    await this.actions.perform(record, preparation, (doing) => prepare(doing, preparation));
  }

  async inspect(record: WorktreeRecord): Promise<Inventory> {
    const machine = await this.#parts.machines.reach(record.host);
    this.#requirePresent(record);
    const [{ held, whole }, settings, gh] = await Promise.all([
      takeInventory(machine, record),
      this.settingsOf(record),
      finish.findGh(machine),
    ]);
    const running = this.#running(record);
    const teardown = held.folder === 'missing' || record.gitDir === null ? [] : settings.teardown;
    return {
      ...held,
      running: running.map(({ view }) => view.title),
      teardown,
      settingsNotice: settings.notice,
      hasGh: gh !== undefined,
      digest: hash('sha256', JSON.stringify([whole, teardown, running.map(({ id }) => id)])),
    };
  }

  async commit(record: WorktreeRecord, message: string): Promise<void> {
    const head = finish.requireCommittable(await this.#atRest(record));
    await this.actions.perform(record, { action: 'commit', head }, (doing) => finish.commit(doing, message));
  }

  async merge(record: WorktreeRecord): Promise<string[]> {
    const { branch, tip } = finish.requireCommitted(await this.#atRest(record));
    return this.actions.perform(record, { action: 'merge', tip }, (doing) =>
      finish.merge(doing, branch, tip),
    );
  }

  async pullRequest(record: WorktreeRecord, request: finish.PullRequest): Promise<string> {
    const { branch } = finish.requireCommitted(await this.#atRest(record));
    const machine = this.#parts.machines.get(record.host);
    if (branch === record.base.branch)
      throw new ReinsError(
        'refused',
        `The worktree is on its base, ${branch}. Switch to its own branch first.`,
      );
    if (!(await finish.findGh(machine)))
      throw new ReinsError(
        'refused',
        `A pull request needs GitHub's gh, which is not installed${onHost(machine)}.`,
      );
    const open = (doing: Doing) => finish.openPullRequest(doing, branch, request);
    return this.actions.perform(record, { action: 'pull-request' }, open);
  }

  async remove(record: WorktreeRecord, seen: string, skipTeardown: boolean): Promise<void> {
    this.actions.requireIdle(record);
    const { digest, teardown } = await this.inspect(record);
    if (digest !== seen)
      throw new ReinsError(
        'refused',
        `The worktree "${record.name}" has changed since it was listed. Look again.`,
      );
    await requireUnlocked(this.#parts.machines.get(record.host), record);
    this.#requirePresent(record);
    const detail = { action: 'remove', commands: skipTeardown ? [] : teardown, removal: null } as const;
    await this.actions.perform(record, detail, (doing) => this.#carryOn(doing, detail));
    this.#tend(record.host);
  }

  async restore(record: WorktreeRecord): Promise<void> {
    const { machines, projects } = this.#parts;
    await machines.reach(record.host);
    this.#requireRemoved(record);
    const isTaken = (name: string) =>
      projects.worktrees
        .all()
        .some((other) => other.projectId === record.projectId && other.name === name && !other.removal);
    await this.actions.perform(record, { action: 'restore' }, (doing) => {
      doing.save({ name: firstFree(record.name, isTaken) });
      return restore(doing);
    });
  }

  async purge(record: WorktreeRecord): Promise<void> {
    await this.#parts.machines.reach(record.host);
    this.#requireRemoved(record);
    await this.actions.perform(record, { action: 'purge' }, purge);
  }

  /** Takes up what was left open on a machine, and deletes what has been removed for long enough. */
  #tend(host: string | null): void {
    for (const record of this.#parts.projects.worktrees.all()) {
      if (record.host !== host) continue;
      this.actions.takeUp(record, (doing, detail) => this.#carryOn(doing, detail));
      const isDue = record.removal !== null && record.removal.at + UNDO_MS < Date.now();
      // After a failure, which is shown on the worktree, the user decides.
      if (isDue && record.problem === null && !this.actions.progress(record).busy)
        this.actions.perform(record, { action: 'purge' }, purge).catch(() => {});
    }
  }

  /** What only moves files is carried on. What writes history or reaches others is judged, and never repeated. */
  async #carryOn(doing: Doing, detail: WorktreeDetail): Promise<void> {
    const { machine, record } = doing;
    const checkout = new Checkout(machine, record.root);
    const judge = (isDone: unknown, what: string) => {
      if (!isDone)
        throw new ReinsError('refused', `Reins was cut off while ${what}, and sees no result. Try again.`);
    };
    switch (detail.action) {
      case 'prepare':
        return prepare(doing, detail);
      case 'remove':
        return remove(doing, detail, () =>
          Promise.all(this.#running(record).map((session) => this.#stop(session))),
        );
      case 'restore':
        return restore(doing);
      case 'purge':
        return purge(doing);
      case 'commit':
        return judge((await checkout.head()).commit !== detail.head, 'committing');
      case 'merge':
        return judge(await checkout.holds(`refs/heads/${record.base.branch}`, detail.tip), 'merging');
      case 'pull-request':
        return judge(await finish.findPullRequest(doing), 'opening a pull request');
    }
  }

  #stop(session: Session): Promise<void> {
    return session.inTurn(() => this.#parts.supervisor.stop(session));
  }

  #running({ host, root }: WorktreeRecord): Session[] {
    return this.#parts.sessions.live().filter(({ view }) => view.host === host && isInside(root, view.cwd));
  }

  /** What it holds, provided that no agent is in the middle of changing that. */
  async #atRest(record: WorktreeRecord): Promise<Contents> {
    const machine = await this.#parts.machines.reach(record.host);
    this.#requirePresent(record);
    this.actions.requireIdle(record);
    const worker = this.#running(record).find(
      ({ harness, view }) => harness && hasConversations(harness) && view.state === 'working',
    );
    if (worker)
      throw new ReinsError(
        'refused',
        `"${worker.view.title}" is still working there. Wait for it, or stop it.`,
      );
    return readContents(machine, record);
  }

  #requirePresent({ name, removal }: WorktreeRecord): void {
    if (removal)
      throw new ReinsError('refused', `The worktree "${name}" has been removed. Restore it first.`);
  }

  #requireRemoved({ name, removal }: WorktreeRecord): void {
    if (!removal) throw new ReinsError('refused', `The worktree "${name}" has not been removed.`);
  }
}
