import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { Pty } from '../../src/main/keeper/pty.ts';

// Other systems hold too little for the program to finish while nothing reads.
test.runIf(process.platform === 'linux')(
  'a terminal that stays paused until its program has gone still delivers everything',
  async () => {
    const text = '漢字'.repeat(1200);
    const command = { file: 'printf', args: [text], cwd: tmpdir(), env: { PATH: process.env.PATH } };
    const { promise: exited, resolve } = Promise.withResolvers();
    const parts = [];
    const events = { output: (bytes) => parts.push(Buffer.from(bytes)), exit: resolve };
    new Pty({ ...command, size: { cols: 80, rows: 24 } }, events).setPaused(true);
    expect(await exited).toBe(0);
    expect(Buffer.concat(parts).toString() === text).toBe(true);
  },
);
