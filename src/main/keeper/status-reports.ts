import type { StatusReport } from './protocol.ts';

export const STATUS_OSC = 7501;
export const MAX_RECORDS = 64;
export const MAX_MESSAGE_LENGTH = 2000;
const MAX_ID_LENGTH = 200;

const STATES: readonly StatusReport['state'][] = ['idle', 'working', 'blocked', 'done', 'error'];

function decodeMessage(base64: string | undefined): string | null {
  const text = Buffer.from(base64 ?? '', 'base64').toString('utf8', 0, MAX_MESSAGE_LENGTH * 4);
  const printable = text.replace(/\p{Cc}+/gu, ' ').trim();
  return printable.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() || null;
}

/** The records that a program keeps through OSC 7501. */
export class StatusReports {
  readonly #records = new Map<string, StatusReport>();
  #inTurn = false;
  turnsStarted = 0;

  list(): StatusReport[] {
    return [...this.#records.values()];
  }

  /** Takes the text of one report, and returns whether any record changed. */
  apply(report: string, now: number): boolean {
    const fields = new Map(
      report.split(':').map((field) => field.split('=', 2) as [string, string | undefined]),
    );
    const id = (fields.get('id') ?? '').slice(0, MAX_ID_LENGTH);
    if (fields.get('state') === 'clear') return this.#clear(id);
    const state = STATES.find((known) => known === fields.get('state'));
    if (!state) return false;

    const message = decodeMessage(fields.get('msg'));
    const before = this.#records.get(id);
    if (before?.state === state && before.message === message) return false;
    if (id === '') this.#countTurn(before?.state, state);
    this.#records.set(id, { id, state, message, at: before?.state === state ? before.at : now });
    if (this.#records.size > MAX_RECORDS) {
      const others = this.list().filter((record) => record.id !== '');
      const spare = others.find((record) => record.state === 'done' || record.state === 'idle') ?? others[0];
      if (spare) this.#records.delete(spare.id);
    }
    return true;
  }

  /** A busy program may skip `working`. A dialog before any other state is part of starting up, not a turn. */
  #countTurn(from: StatusReport['state'] | undefined, to: StatusReport['state']): void {
    if (from === to) return;
    const wasInTurn = this.#inTurn && from !== undefined;
    this.#inTurn = to === 'working' || (to === 'blocked' && from !== undefined);
    const overAtOnce = from === 'idle' && (to === 'done' || to === 'error');
    if ((this.#inTurn && !wasInTurn) || overAtOnce) this.turnsStarted++;
  }

  /** Ids are paths, and clearing one clears those below it. The main record is the root. */
  #clear(id: string): boolean {
    const { size } = this.#records;
    for (const key of this.#records.keys()) {
      if (id === '' || key === id || key.startsWith(`${id}/`)) this.#records.delete(key);
    }
    return this.#records.size < size;
  }
}
