import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/until.ts';

const USERS = 4;
const PAUSE_MS = 150;
const TRIES = 20;

/** Scripts that launch, prompt, stop and resume throughout, and repeat a call that fails, under the same key. */
export class Workload {
  /** What Reins said that it had done: sessions by their launch's key, and the session of each prompt. */
  launched = new Map();
  accepted = new Map();
  resumes = 0;
  #rig;
  #random;
  #users = [];
  #count = 0;
  #isOver = false;

  constructor(rig, random) {
    this.#rig = rig;
    this.#random = random;
  }

  async start(sessions) {
    const { call, ensureHost, remote, world } = this.#rig;
    await ensureHost();
    await call('projects.add', { path: world.project, name: 'near' });
    await call('projects.add', { path: remote.address, name: 'far' });
    for (let at = 0; at < sessions; at++) await this.#launch(at % 3 === 0 ? 'far' : 'near');
    await this.settle();
    this.#users = Array.from({ length: USERS }, async () => {
      while (!this.#isOver) {
        await this.#act().catch(() => {});
        await sleep(this.#random.below(PAUSE_MS));
      }
    });
  }

  async finish() {
    this.#isOver = true;
    await Promise.all(this.#users);
    await this.settle();
  }

  /** Resumes what has ended, and waits until every agent is idle with nothing queued. */
  settle() {
    const { sessions } = this.#rig;
    return until('every session to be idle', async () => {
      const all = await sessions();
      for (const { id, state } of all) if (state === 'exited') await this.#resume(id);
      return all.every(({ state, queued }) => state === 'idle' && queued === 0);
    });
  }

  async #act() {
    const { call, sessions } = this.#rig;
    const { id, state } = this.#random.pick(await sessions());
    const roll = this.#random.below(300);
    if (state === 'exited') {
      // Two at once, as from a window and a script.
      await Promise.any([this.#resume(id), this.#resume(id)]);
      this.resumes++;
    } else if (roll === 0) await this.#launch(this.#random.pick(['near', 'far']));
    else if (roll < 10) await call('sessions.stop', { id });
    else if (state === 'idle' || roll < 30) {
      const text = `Task ${++this.#count}`;
      await this.#insist('sessions.send', { id, text, key: text });
      this.accepted.set(text, id);
    }
  }

  /** Reins asks first if a launch ended before any hook came from it. */
  #resume(id) {
    const { call } = this.#rig;
    return call('sessions.resume', { id }).catch((error) => {
      if (error.code !== 'conversation-unclear') throw error;
      return call('sessions.resume', { id, conversation: 'last-known' });
    });
  }

  async #launch(project) {
    const key = `Launch ${++this.#count}`;
    const { id } = await this.#insist('sessions.launch', { project, profile: 'claude', prompt: key, key });
    this.launched.set(key, id);
  }

  async #insist(method, params) {
    for (let tries = 1; ; tries++) {
      try {
        return await this.#rig.call(method, params);
      } catch (error) {
        if (tries === TRIES || error.code === 'refused') throw error;
        await sleep(PAUSE_MS);
      }
    }
  }
}
