import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { ROOT } from '../support/paths.ts';
import { useOnlyFakeAgent } from './fake-agent/control.ts';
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
