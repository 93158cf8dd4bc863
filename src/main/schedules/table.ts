import type { Policy } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { Run, Schedule } from '../../shared/schedules-api.ts';
import type { Store } from '../store/store.ts';
import { Signal } from '../system/signal.ts';

/** This shape is stored. Changing it takes a migration. */
export interface ScheduleRecord extends Schedule {
  /** That of the run under way, fixed before its launch, which a repeat after a crash must match. */
  runPolicy?: Policy | undefined;
}

export const runningOf = ({ runs }: Schedule): Run | undefined =>
  runs.find(({ outcome }) => outcome === 'running');

export class ScheduleTable {
  readonly changed = new Signal();
  readonly #store: Store;
  readonly #all: Set<ScheduleRecord>;

  constructor(store: Store) {
    this.#store = store;
    const rows = store.rows('SELECT record FROM schedules ORDER BY rowid');
    this.#all = new Set(rows.map(({ record }) => JSON.parse(String(record))));
  }

  all(): ScheduleRecord[] {
    return [...this.#all];
  }

  has(schedule: ScheduleRecord): boolean {
    return this.#all.has(schedule);
  }

  get(id: string): ScheduleRecord {
    const [found, ...others] = this.all().filter((schedule) => schedule.id.startsWith(id));
    if (!found)
      throw new ReinsError('not-found', `There is no schedule "${id}". "reins schedule ls" lists them.`);
    if (others.length > 0) throw new ReinsError('invalid', `"${id}" is the start of several schedules' ids.`);
    return found;
  }

  /** If it cannot be stored, nothing changes. */
  save(schedule: ScheduleRecord, change: Partial<ScheduleRecord> = {}): void {
    const sql =
      'INSERT INTO schedules VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record';
    this.#store.write(true, sql, [
      schedule.id,
      schedule.projectId,
      JSON.stringify({ ...schedule, ...change }),
    ]);
    this.#all.add(Object.assign(schedule, change));
    this.changed.emit();
  }

  /** Changes the run that is under way, if the schedule is still there. */
  saveRun(schedule: ScheduleRecord, run: Partial<Run>, change: Partial<ScheduleRecord> = {}): void {
    const runs = schedule.runs.map((each) => (each.outcome === 'running' ? { ...each, ...run } : each));
    if (this.has(schedule)) this.save(schedule, { ...change, runs });
  }

  delete(schedule: ScheduleRecord): void {
    this.#store.write(true, 'DELETE FROM schedules WHERE id = ?', [schedule.id]);
    this.#all.delete(schedule);
    this.changed.emit();
  }
}
