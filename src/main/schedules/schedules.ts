import { isWider } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { SCHEDULES_API, Schedule } from '../../shared/schedules-api.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed } from '../api/state-feed.ts';
import type { Projects } from '../projects/projects.ts';
import { plainLine } from '../status/plain-text.ts';
import type { Store } from '../store/store.ts';
import { CLOCK_CHECK_MS } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import { newId } from '../system/tokens.ts';
import { type RunParts, Runs } from './runs.ts';
import { runningOf, type ScheduleRecord, ScheduleTable } from './table.ts';
import { nextTime, timeZoneNamed } from './times.ts';
import { advance, withRun } from './timetable.ts';

const MAX_SCHEDULES = 200;
const NAME_LENGTH = 40;

interface Parts extends RunParts {
  feed: StateFeed;
  log: Log;
  projects: Projects;
  store: Store;
}

/** Loops and schedules: it watches the clock, and has each run that is due recorded and then made. */
export class Schedules {
  readonly #parts: Parts;
  readonly #table: ScheduleTable;
  readonly #runs: Runs;
  readonly #stepping = new Set<ScheduleRecord>();
  #clock: NodeJS.Timeout | undefined;
  #isRunning = false;

  constructor(parts: Parts) {
    const { feed, inputs, projects, sessions, store } = parts;
    this.#parts = parts;
    this.#table = new ScheduleTable(store);
    this.#runs = new Runs(this.#table, parts);
    this.#table.changed.on(() => feed.broadcast('schedulesChanged', null));
    sessions.changed.on(({ id }) => {
      if (this.#table.all().some((each) => runningOf(each)?.sessionId === id))
        queueMicrotask(() => this.#tick());
    });
    for (const signal of [sessions.removed, projects.changed]) signal.on(() => this.#dropOrphans());
    // The policy may have widened while the prompt was queued.
    inputs.beforeTyping((session, { detail: { origin } }) => {
      if (!origin || !('feature' in origin) || origin.feature !== 'loop') return undefined;
      const own = this.#table.all().filter((each) => runningOf(each)?.sessionId === session.id);
      return own.length === 0
        ? 'Its loop was removed.'
        : own.map((each) => this.#runs.obstacle(each)).find(Boolean);
    });
  }

  /** Whether a run will come due, or is under way, that only a running host can see to. */
  get needsHost(): boolean {
    return this.#table
      .all()
      .some((each) => runningOf(each) || (each.nextAt !== null && !this.#runs.obstacle(each)));
  }

  start(): void {
    this.#isRunning = true;
    this.#tick();
  }

  close(): void {
    this.#isRunning = false;
    clearTimeout(this.#clock);
  }

  readonly handlers: Pick<Handlers, keyof typeof SCHEDULES_API> = {
    'schedules.list': () => this.#table.all(),

    'schedules.loop': ({ session: id, seconds, ...given }) => {
      const session = this.#parts.sessions.get(id);
      const { record, view } = session;
      if (view.end) throw new ReinsError('refused', `"${view.title}" has ended. Resume it first.`);
      this.#parts.inputs.of(session).requireTypable(given.prompt);
      const policy = isWider(view.policy, record.policy) ? view.policy : record.policy;
      return this.#add({
        ...given,
        projectId: record.projectId,
        policy,
        plan: { kind: 'loop', sessionId: session.id, seconds },
      });
    },

    'schedules.add': async ({ name, cron, timeZone, worktree, ...launch }) => {
      const times = { kind: 'cron', cron: cron.trim(), timeZone: timeZoneNamed(timeZone) } as const;
      if (nextTime(times, Date.now()) === null)
        throw new ReinsError('invalid', `The time "${cron}" never comes.`);
      const { projectId, profile, policy } = await this.#parts.lifecycle.rehearseLaunch(launch);
      const { prompt, persona = null, policy: asked = null, sandbox = null } = launch;
      return this.#add({
        name,
        prompt,
        projectId,
        policy,
        plan: { ...times, profile, persona, asked, worktree, sandbox },
      });
    },

    'schedules.pause': ({ id, paused }) => {
      const schedule = this.#table.get(id);
      this.#table.save(schedule, {
        nextAt: paused ? null : (schedule.nextAt ?? nextTime(schedule.plan, Date.now())),
      });
      this.#tick();
    },

    'schedules.run': ({ id }) => {
      const schedule = this.#table.get(id);
      const obstacle = runningOf(schedule) ? 'A run is under way already.' : this.#runs.obstacle(schedule);
      if (obstacle) throw new ReinsError('refused', obstacle);
      this.#table.save(schedule, { runs: withRun(schedule, Date.now(), Date.now()) });
      this.#tick();
    },

    'schedules.remove': ({ id }) => this.#table.delete(this.#table.get(id)),
  };

  #add(given: Omit<Schedule, 'id' | 'name' | 'nextAt' | 'runs'> & { name?: string | undefined }): Schedule {
    if (this.#table.all().length >= MAX_SCHEDULES)
      throw new ReinsError(
        'refused',
        `There are ${MAX_SCHEDULES} loops and schedules already. Remove one first.`,
      );
    const name = given.name ? plainLine(given.name, given.name.length) : plainLine(given.prompt, NAME_LENGTH);
    const schedule = { ...given, id: newId(), name, nextAt: nextTime(given.plan, Date.now()), runs: [] };
    this.#table.save(schedule);
    this.#tick();
    return schedule;
  }

  #dropOrphans(): void {
    const projects = new Set(this.#parts.projects.all().map(({ id }) => id));
    for (const schedule of this.#table.all()) {
      const { plan, projectId } = schedule;
      if (plan.kind === 'loop' ? !this.#runs.sessionNamed(plan.sessionId) : !projects.has(projectId))
        this.#table.delete(schedule);
    }
    this.#tick();
  }

  #tick(): void {
    clearTimeout(this.#clock);
    if (!this.#isRunning) return;
    let wait = Infinity;
    for (const schedule of this.#table.all()) {
      void this.#see(schedule).catch((error) =>
        this.#parts.log(`Running the schedule ${schedule.id}`, error),
      );
      const left = (schedule.nextAt ?? Infinity) - Date.now();
      if (left < Infinity || runningOf(schedule))
        wait = Math.min(wait, CLOCK_CHECK_MS, left > 0 ? left : Infinity);
    }
    if (wait < Infinity) this.#clock = setTimeout(() => this.#tick(), wait).unref();
  }

  async #see(schedule: ScheduleRecord): Promise<void> {
    const due = advance(schedule, Date.now(), this.#runs.obstacle(schedule));
    if (due) this.#table.save(schedule, due);
    const run = runningOf(schedule);
    if (!run || this.#stepping.has(schedule)) return;
    this.#stepping.add(schedule);
    await this.#runs.step(schedule, run).finally(() => this.#stepping.delete(schedule));
  }
}
