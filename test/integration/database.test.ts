import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { test } from './fake-agent/index.ts';

const PAGE = 4096;
const CLEARED = '11111111-1111-4111-8111-111111111111';

/** Overwrites the first page of a table. */
const spoilTable = (table) => (path) => {
  using database = new DatabaseSync(path, { readOnly: true });
  const { rootpage } = database.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').get(table);
  return readFileSync(path).fill('garbage', (rootpage - 1) * PAGE, rootpage * PAGE);
};

test.for([
  ['its header', (path) => readFileSync(path).fill('garbage', 0, PAGE), ''],
  ['all of it', () => Buffer.alloc(0), ''],
  ['the table of sessions', spoilTable('sessions'), 'Later'],
  ['the table of projects', spoilTable('projects'), 'Later'],
])(
  'a database with damage to %s is set aside and reported, and its agents are kept',
  async ([, spoil, schedule], { world, launch }) => {
    const { reins, dataFolder } = world;
    const agent = await launch();
    await agent.switchTo(CLEARED, 'clear');
    await expect.poll(agent.session).toMatchObject({ nativeId: CLEARED });
    await reins('schedule', 'add', 'claude', '--cron=@yearly', '--prompt=Later');
    const { pid } = await agent.session();
    await reins('quit');
    const path = join(dataFolder, 'reins.db');
    const damaged = spoil(path);
    writeFileSync(path, damaged);

    expect((await reins.attempt('ls')).stderr).toContain('The database was damaged');
    expect(await reins.ls()).toMatchObject([{ id: agent.id, pid, nativeId: CLEARED, state: 'idle' }]);
    expect(/Later|$/.exec(await reins('schedule', 'ls'))[0]).toBe(schedule);
    await reins.send(agent.id, 'Still there?');
    const aside = readdirSync(dataFolder).filter((name) => /^reins-damaged.*db$/.test(name));
    expect(aside.map((name) => readFileSync(join(dataFolder, name)).equals(damaged))).toEqual([true]);

    await reins('quit');
    rmSync(join(dataFolder, aside[0]));
    expect((await reins.attempt('ls')).stderr).toBe('');
  },
);

test('a database from a newer release is refused and left as it is', async ({ world }) => {
  await world.reins('project', 'add', '.');
  await world.reins('quit');
  const path = join(world.dataFolder, 'reins.db');
  new DatabaseSync(path).exec('PRAGMA user_version = 999; PRAGMA wal_checkpoint');
  const before = readFileSync(path);
  expect(await world.reins.attempt('ls')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('newer release'),
  });
  expect(readFileSync(path).equals(before)).toBe(true);
});
