import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { HarnessRegistration } from '@reins/harness-sdk';
import { isDisconnection, messageOf } from '../../shared/errors.ts';
import type { HistoryProblems } from '../../shared/history-api.ts';
import { locateCliFolder } from '../launch/plan.ts';
import type { Machine } from '../machines/machine.ts';
import type { Machines } from '../machines/machines.ts';
import { Turns } from '../system/turns.ts';
import type { IndexProcess } from './index-process.ts';
import { Mirror } from './mirror.ts';

export async function rootOf(machine: Machine, { transcript }: HarnessRegistration): Promise<string> {
  await machine.login.settled();
  return transcript ? locateCliFolder(transcript.root, machine.login.env, machine.home) : '';
}

export function allProblems(parts: HistoryProblems[]): HistoryProblems {
  return {
    problems: parts.flatMap(({ problems }) => problems),
    problemCount: parts.reduce((total, { problemCount }) => total + problemCount, 0),
  };
}

/** Brings each machine's transcripts to the index. Those of a host are read from a private copy here. */
export class Transcripts {
  readonly #index: IndexProcess;
  readonly #machines: Machines;
  readonly #copies: string;
  /** A copy must not change while it is being indexed. */
  readonly #turns = new Turns();

  constructor(index: IndexProcess, machines: Machines, copies: string) {
    this.#index = index;
    this.#machines = machines;
    this.#copies = copies;
  }

  async refresh(host: string | null, harnesses: readonly HarnessRegistration[]): Promise<HistoryProblems> {
    if (host === null) {
      const root = async (harness: HarnessRegistration) => [
        harness.id,
        await rootOf(this.#machines.local, harness),
      ];
      return this.#index.call('refresh', {
        host,
        roots: Object.fromEntries(await Promise.all(harnesses.map(root))),
      });
    }
    return this.#turns.take(host, async () => {
      const problems = await this.#copy(host, harnesses);
      return allProblems([
        { problems, problemCount: problems.length },
        await this.#indexCopy(host, harnesses),
      ]);
    });
  }

  /** Deletes what was copied from any other host, and what the index has of it. */
  async keepOnly(
    hosts: readonly (string | null)[],
    harnesses: readonly HarnessRegistration[],
  ): Promise<void> {
    for (const name of existsSync(this.#copies) ? readdirSync(this.#copies) : []) {
      const host = Buffer.from(name, 'hex').toString();
      if (host === '' || hosts.includes(host)) continue;
      await this.#turns.take(host, async () => {
        const remove = (...path: string[]) =>
          rm(join(this.#copies, name, ...path), { recursive: true, force: true });
        for (const { id } of harnesses) await Promise.all([remove(`${id}.json`), remove(id)]);
        await this.#indexCopy(host, harnesses);
        // Until now the folder stood for the work that was left.
        await remove();
      });
    }
  }

  /** Gives what went wrong. It never logs in: opening History must not bring a question for every host. */
  async #copy(host: string, harnesses: readonly HarnessRegistration[]): Promise<string[]> {
    const machine = this.#machines.remote(host);
    const problems: string[] = [];
    await this.#machines.local.login.settled();
    if (!machine.link.isUp) await machine.link.adopt();
    await mkdir(this.#folderOf(host), { recursive: true, mode: 0o700 });
    for (const harness of harnesses) {
      const adapter = harness.transcript?.history;
      if (!adapter) continue;
      try {
        await machine.ready();
        const mirror = new Mirror(
          machine,
          await rootOf(machine, harness),
          join(this.#folderOf(host), harness.id),
        );
        await mirror.update(adapter, (doneBytes, totalBytes) =>
          this.#index.progress.emit({ doneBytes, totalBytes }),
        );
      } catch (error) {
        if (isDisconnection(error))
          return [`${host} is not connected, so its latest conversations may be missing.`];
        problems.push(`${harness.label} on ${host}: ${messageOf(error)}`);
      }
    }
    return problems;
  }

  #indexCopy(host: string, harnesses: readonly HarnessRegistration[]): Promise<HistoryProblems> {
    const roots = Object.fromEntries(harnesses.map(({ id }) => [id, join(this.#folderOf(host), id)]));
    return this.#index.call('refresh', { host, roots });
  }

  /** Names that differ only in case are two hosts, also on a disk that ignores case. */
  #folderOf(host: string): string {
    return join(this.#copies, Buffer.from(host).toString('hex'));
  }
}
