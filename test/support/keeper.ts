import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test as base, expect } from 'vitest';
import { unpack } from '../../src/main/keeper/blocks.ts';
import { SAVED_TERMINAL_FILE } from '../../src/main/keeper/protocol.ts';
import { createHeadless, historyText, textBelowHistory } from '../../src/main/keeper/screen.ts';
import { connectRpc } from '../../src/main/system/rpc-socket.ts';
import { historyLength } from '../../src/shared/terminal/internals.ts';
import { PALETTES } from '../../src/shared/terminal/palettes.ts';
import { Replica } from '../../src/shared/terminal/replica.ts';

const BUNDLE = resolve(import.meta.dirname, '../../out/main/keeper.cjs');
const SIZE = { cols: 80, rows: 24 };

/** The built keeper in a scratch folder, with this process as its main. */
export async function startKeeper() {
  const root = mkdtempSync(join(tmpdir(), 'reins-keeper-'));
  const socketPath = join(root, 'keeper.sock');
  const child = spawn(process.execPath, [BUNDLE, socketPath, 'test'], { stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  const running = new Map();
  let count = 0;
  await once(child.stdout, 'data');

  const keeper = {
    root,
    socketPath,
    child,
    exited,
    log: '',
    rpc: undefined,
    socket: undefined,
    hello: undefined,

    async connect(listen = (_rpc) => {}) {
      Object.assign(keeper, await connectRpc(socketPath, 'the keeper'));
      keeper.rpc.on('exit', ({ id, exit }) => {
        running.get(id)?.end(exit);
        running.delete(id);
      });
      listen(keeper.rpc);
      keeper.hello = await keeper.rpc.call('hello', { palette: PALETTES.dark });
    },

    /** Runs a shell script in a terminal whose folder is also its working folder. */
    async run(script, options = {}) {
      const id = `terminal-${++count}`;
      const folder = join(root, id);
      mkdirSync(folder);
      const { promise: exit, resolve: end } = Promise.withResolvers();
      const entry = { end, pid: undefined };
      running.set(id, entry);
      const env = { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8' };
      const launch = { id, file: 'sh', args: ['-c', script], cwd: folder, env, size: SIZE, folder };
      entry.pid = (await keeper.rpc.call('spawn', { ...launch, ...options })).pid;
      const read = (all = false) => keeper.rpc.call('read', { id, all });
      return {
        id,
        pid: entry.pid,
        folder,
        exit,
        read,
        shows: (text) => expect.poll(read).toContain(text),
        facts: () => keeper.rpc.call('facts', { id }),
        type: (data) => keeper.rpc.call('input', { id, data }),
        saved: () => unpack(readFileSync(join(folder, SAVED_TERMINAL_FILE))),
        file: (name) => readFileSync(join(folder, name), 'utf8'),
      };
    },

    /** A headless view with the window's own logic. While `frozen`, it acknowledges nothing. */
    async view(id, { frozen = false, scrollback = true } = {}) {
      const { rpc } = keeper;
      const number = ++count;
      const terminal = createHeadless(SIZE);
      const replica = new Replica(terminal, (data) => rpc.notify('input', { id, data }));
      const ack = () => rpc.notify('ack', { view: number, seq: view.frames.at(-1).seq });
      const view = {
        terminal,
        frames: [],
        frozen,
        text: () => historyText(terminal, 0, historyLength(terminal)) + textBelowHistory(terminal),
        detach: () => rpc.call('detach', { view: number }),
        thaw() {
          view.frozen = false;
          ack();
        },
      };
      rpc.on('frame', ({ view: to, frame }) => {
        if (to !== number) return;
        view.frames.push(frame);
        replica.apply(frame);
        if (!view.frozen) ack();
      });
      await rpc.call('attach', { id, view: number, scrollback });
      return view;
    },

    async dispose() {
      child.kill('SIGKILL');
      await exited;
      for (const { pid } of running.values()) {
        try {
          if (pid) process.kill(-pid, 'SIGKILL');
        } catch {
          // The hang-up has ended it already.
        }
      }
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  child.stderr.on('data', (text) => {
    keeper.log += text;
  });
  return keeper;
}

export const test = base.extend({
  keeper: async ({}, use) => {
    const keeper = await startKeeper();
    await keeper.connect();
    await use(keeper);
    await keeper.dispose();
  },
});
