import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { useFakeClock } from '../support/clock.ts';
import { ROOT } from '../support/paths.ts';
import { fakeAgent, useOnlyFakeAgent } from './fake-agent/control.ts';
import { hostApi, test } from './fake-agent/index.ts';

test('all that the first format stored opens, and takes what came later', async ({ world }) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  const database = new DatabaseSync(join(world.dataFolder, 'reins.db'));
  database.exec(
    readFileSync(join(ROOT, 'test/fixtures/format-1.sql'), 'utf8').replaceAll('{home}', world.home),
  );
  database.close();

  const sessions = await reins.ls();
  expect(sessions).toMatchObject([
    { title: 'First task', policy: 'plan', held: 1, nativeId: expect.any(String), findings: 0, goal: null },
    { title: 'Side task', cwd: expect.stringMatching(/side$/), sandbox: null },
    { harness: 'shell' },
  ]);
  const [{ id }] = sessions;
  const api = await hostApi(world);
  expect(await reins('queue', 'ls', id)).toContain('Queued task');
  expect(await api.call('changes.steps', { id })).toMatchObject([
    { words: 'First task' },
    { words: 'Second task' },
  ]);
  expect((await api.call('state.get', {})).worktrees).toMatchObject([{ name: 'side' }]);
  expect(await api.call('layout.get', {})).toMatchObject({ sidebarWidth: 300, changesOpen: true });
  expect((await api.call('inbox.list', {})).items).toMatchObject([{ content: { kind: 'finished' } }]);

  expect(await reins('checks', 'status', id)).toBe('0 open, 0 fixed.');
  await reins('schedule', 'add', 'claude', '--cron=@yearly', '--prompt=Later');
  expect(await reins('schedule', 'ls')).toContain('Later');
});

const RELEASES = join(ROOT, 'test/fixtures/data');

/** Copies a release's data folder in, as if this world's user had written it. */
function inherit(world, release) {
  const { dataFolder, home } = world;
  cpSync(join(RELEASES, release), dataFolder, { recursive: true });
  using database = new DatabaseSync(join(dataFolder, 'reins.db'));
  const oldHome = dirname(database.prepare('SELECT path FROM projects').get().path);
  // Old turns expire, and schedules come due.
  const { madeAt } = database.prepare("SELECT max(record ->> 'since') AS madeAt FROM sessions").get();
  useFakeClock(world)(madeAt - Date.now());
  const columns = database.prepare(
    `SELECT t.name AS owner, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
     WHERE t.type = 'table' AND c.type = 'TEXT'`,
  );
  for (const { owner, name } of columns.all())
    database.prepare(`UPDATE ${owner} SET ${name} = replace(${name}, ?, ?)`).run(oldHome, home);
}

test.for(readdirSync(RELEASES))('the data folder of %s opens whole', async (release, { world }) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  inherit(world, release);

  const sessions = await reins.ls();
  expect(sessions).toMatchObject([
    { title: 'First task', policy: 'plan', held: 1, findings: 1 },
    { title: 'Side task', cwd: expect.stringMatching(/side$/) },
    { harness: 'shell' },
  ]);
  const [{ id, nativeId }, , shell] = sessions;
  const api = await hostApi(world);
  expect((await reins.read(shell.id, '--all')).match(/^\d+$/gm)).toHaveLength(1000);
  expect(await reins('queue', 'ls', id)).toContain('Queued task');
  expect(await reins('checks', 'status', id)).toContain('notes.txt');
  expect(await reins('diff', id, '--turn=1')).toContain('+BAD');
  expect(await reins('schedule', 'ls')).toContain('Yearly task');
  expect(await api.call('state.get', {})).toMatchObject({
    damage: null,
    worktrees: [{ name: 'side' }],
    packs: [{ name: 'kit' }],
    settings: { shortcuts: { inbox: 'Ctrl+Alt+I' } },
  });
  expect((await api.call('inbox.list', {})).items).not.toEqual([]);

  world.write(`.claude/projects/fake/${nativeId}.jsonl`, '{}\n');
  await reins('resume', id);
  expect((await fakeAgent(world, id).seen()).args.join(' ')).toContain(`--resume ${nativeId}`);
});
