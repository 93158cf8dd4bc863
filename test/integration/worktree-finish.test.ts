import { expect } from 'vitest';
import { FIRST_COMMIT, SCRIPTED_GH } from '../support/worktrees.ts';
import { fakeAgent } from './fake-agent/index.ts';
import { remoteHost } from './fake-agent/remote.ts';
import { test } from './worktree-rig.ts';

test("a merge never leaves the project's folder in the middle of one, or touches the user's own edits", async ({
  world,
  rig,
}) => {
  const [one, two, clash] = await Promise.all(['one', 'two', 'clash'].map((name) => rig.make(name)));
  const merge = ({ id }) => rig.call('worktrees.merge', { id });
  one.sh('echo one >a.txt');
  await expect(merge(one)).rejects.toThrow('not committed, and would be left behind: a.txt');

  const agent = fakeAgent(world, (await rig.launch('one', { profile: 'claude' })).id);
  await agent.report('working');
  await rig.call('sessions.wait', { id: agent.id, states: ['working'] });
  await expect(rig.call('worktrees.commit', { id: one.id, message: 'x' })).rejects.toThrow('still working');
  await rig.call('sessions.stop', { id: agent.id });

  const hook = world.write('project/.git/hooks/pre-commit', '#!/bin/sh\necho lint says no; exit 1\n', 0o755);
  await expect(rig.call('worktrees.commit', { id: one.id, message: 'x' })).rejects.toThrow('lint says no');
  rig.sh('rm "$1"; echo mine >a.txt', hook);
  const refused = await world.reins.attempt('worktree', 'merge', 'one', '-m', '--"One" $(x)');
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/would be overwritten.*\n\ta.txt/),
  });
  expect(rig.sh('cat a.txt; git checkout -q a.txt; echo draft >>.gitignore; touch .git/index.lock')).toBe(
    'mine',
  );
  await expect(merge(one)).rejects.toThrow('index.lock');
  rig.sh('rm .git/index.lock');
  await merge(one);
  expect(rig.sh('git log -1 --format=%s; cat a.txt')).toBe('--"One" $(x)\none');

  clash.sh('echo clash >a.txt; git commit -qam clash');
  expect(await merge(clash)).toEqual({ conflicts: ['a.txt'] });
  two.sh('echo theirs >.env; git add -f .env; git commit -qm env');
  await expect(merge(two)).rejects.toThrow('.env');
  expect(rig.sh('git status --porcelain; cat .env; git checkout -qb elsewhere')).toBe(' M .gitignore\nKEY=1');
  await merge(two);
  expect(rig.sh('git log -1 --format=%s main; git ls-tree --name-only main')).toBe(
    "Merge branch 'two' into main\n.env\n.gitignore\na.txt",
  );
  await rig.remove(two);
  expect(rig.sh('git branch --list two')).toBe('');
});

test('a pull request is opened once, whatever happens to the host', async ({ world, rig }) => {
  const { id, sh } = await rig.make('pr');
  const open = () => rig.call('worktrees.pullRequest', { id, title: '-A title', body: 'A `body`' });
  sh('git commit -q --allow-empty -m work');
  if (!(await rig.call('worktrees.inspect', { id })).hasGh)
    await expect(open()).rejects.toThrow('not installed');
  world.write('bin/gh', SCRIPTED_GH, 0o755);
  await expect(open()).rejects.toThrow('no remote');
  rig.sh(
    'git init -q --bare ../origin; git remote add origin ../origin; git remote set-url origin ~/origin; echo sign in first >~/gh-refusal',
  );
  await expect(open()).rejects.toThrow(
    'pr was pushed to origin, but gh opened no pull request: sign in first',
  );

  rig.sh('rm ~/gh-refusal ~/gh-calls; touch ~/gh-hold');
  open().catch(() => {});
  await rig.crashAt('gh-open');
  expect(await rig.atRest('pr')).toMatchObject({ pullRequest: 'https://example.com/pull/7', problem: null });
  sh('echo more >more');
  expect(await world.reins('worktree', 'pr', 'pr', '-m', 'More')).toBe('https://example.com/pull/7');
  expect(rig.sh('grep create ~/gh-calls; cat ~/gh-body')).toBe(
    'pr create --base=main --title=-A title --body-file=-\nA `body`',
  );
  expect(rig.sh('git -C ~/origin log -1 --format=%s pr')).toBe('More');
  expect(await rig.call('worktrees.inspect', { id })).toMatchObject({
    unpushed: { total: 0 },
    unmerged: 2,
    deletesBranch: false,
  });
});

test('on a host, a set-up outlives the link, and the worktree is finished, removed and restored there', async ({
  world,
  skip,
  expect,
}) => {
  const { remote, call, launch, becomes } = await remoteHost({ skip, expect }, world);
  const setup = ['echo run >>~/runs; until [ -e ~/go ]; do sleep 0.05; done; node -p 6*7 >made.log'];
  remote.sh(`cd project; ${FIRST_COMMIT}; git init -q --bare ~/origin; git remote add origin ~/origin`);
  remote.write('project/.reins/config.json', { worktrees: { copy: ['.env'], setup } });
  remote.write('bin/gh', SCRIPTED_GH, 0o755);
  const { projectFile } = await call('settings.resolve', { project: 'far' });
  await call('projects.trust', { project: 'far', digest: projectFile.digest });
  const worktree = async () => (await call('state.get', {})).worktrees[0];

  const cut = expect(launch('claude', { worktree: 'größe', prompt: 'hello' })).rejects.toThrow(
    'The launch waits',
  );
  await expect.poll(() => remote.sh('cat runs 2>&1; true')).toBe('run');
  await call('hosts.disconnect', { host: remote.host });
  await cut;
  remote.sh('touch go');
  await call('hosts.connect', { host: remote.host });
  await expect.poll(worktree).toMatchObject({ phase: 'ready', busy: null });
  const { id, path, waiting } = await worktree();
  const session = await call('worktrees.start', { id, key: waiting[0].key });
  await becomes(session.id, { cwd: path, branch: 'größe', state: 'idle' });
  expect(remote.sh('cat runs "$1/.env" "$1/made.log"; echo new >"$1/new"', path)).toBe('run\nKEY=1\n42');

  await call('worktrees.commit', { id, message: 'New' });
  expect(await call('worktrees.pullRequest', { id })).toBe('https://example.com/pull/7');
  await call('worktrees.merge', { id });
  const { digest, ignored } = await call('worktrees.inspect', { id });
  expect(ignored.items).toEqual(['.env', 'made.log']);
  await call('worktrees.remove', { id, seen: digest });
  await becomes(session.id, { state: 'exited' });
  expect(remote.sh('cat project/new; git -C project branch; test ! -e "$1"', path)).toBe('new\n* main');
  await call('worktrees.restore', { id });
  expect(remote.sh('cd "$1"; cat made.log; git branch --show-current', path)).toBe('42\ngröße');
});
