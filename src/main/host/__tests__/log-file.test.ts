import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../../../../test/support/vitest.ts';
import { newToken } from '../../system/tokens.ts';
import { openLog } from '../log-file.ts';

test('keeps the fault, and leaves out keys that it knows or can tell by their looks', async ({ world }) => {
  const path = join(world.dataFolder, 'host.log');
  const { log, written } = openLog(path, () => ['open sesame']);
  const [token, known] = [newToken(), `ghp_${'a1B2'.repeat(9)}`];
  const cause = { env: { DB_PASSWORD: 'hunter2hunter2' }, stdout: `${token} ${known}` };
  log('Launching', new Error('It refused open sesame', { cause }));
  await written();
  const text = readFileSync(path, 'utf8');
  expect(text).toContain('Launching: Error: It refused [redacted]');
  for (const secret of ['sesame', 'hunter2', token, known]) expect(text).not.toContain(secret);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('stays within two files, which hold the newest entries', async ({ world }) => {
  const { log, written } = openLog(join(world.dataFolder, 'host.log'), () => []);
  for (let round = 0; round < 35; round++) {
    for (let count = 0; count < 10; count++) log(`Round ${round}`, 'much to say. '.repeat(700));
    await written();
  }
  const texts = readdirSync(world.dataFolder).map((name) =>
    readFileSync(join(world.dataFolder, name), 'utf8'),
  );
  expect(texts.map(({ length }) => length < 1_200_000)).toEqual([true, true]);
  expect(texts.join()).toContain('Round 34');
  expect(texts.join()).not.toContain('Round 0');
});
