import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reinsDriver } from '../support/reins.ts';
import { shIn } from '../support/worktrees.ts';
import { test } from './worktree-rig.ts';

test('a launch gets a worktree, set up only by trusted settings, and commands work from inside it', async ({
  world,
  rig,
}) => {
  const settings = {
    copy: ['.env', '**/*.local', 'sub/'],
    setup: ['echo "$REINS_WORKTREE_NAME" >made.log; cat .env >>made.log'],
  };
  world.write('project/.reins/config.json', { worktrees: settings });
  const plain = await rig.make('plain');
  expect(plain.sh('ls -A').split('\n')).toEqual(['.git', '.gitignore', 'a.txt']);

  await rig.trust(settings);
  rig.sh(
    `echo '*.local' >>.gitignore; mkdir -p sub/deep; echo 1 >'sub/deep/ü $x.log'; echo secret >db.local`,
  );
  const name = "fix/größe-$(x)'";
  const { stdout: id, stderr } = await world.reins.attempt(
    'run',
    'claude',
    '--worktree',
    name,
    '--prompt',
    'hello',
  );
  expect(stderr).toContain('Running echo');
  expect(stderr).toContain('Not copied, because git would not ignore it in the worktree: db.local');
  const { path, base, waiting } = await rig.find(name);
  expect({ base, waiting }).toEqual({ base: 'main', waiting: [] });
  await expect
    .poll(() => rig.call('sessions.get', { id: id.trim() }))
    .toMatchObject({ cwd: path, branch: name });
  const sh = shIn(world, path);
  expect(sh('cat made.log sub/deep/*; stat -c %a .env; git status --porcelain')).toBe(
    `${name}\nKEY=1\n1\n600`,
  );
  expect(rig.sh('git branch --show-current; git status --porcelain')).toBe(
    'main\n M .gitignore\n?? .reins/\n'.trimEnd(),
  );

  const inside = reinsDriver(join(path, 'sub'), world.env);
  expect(await rig.call('sessions.get', { id: await inside.run('shell') })).toMatchObject({
    cwd: join(path, 'sub'),
  });
  expect(await inside('worktree', 'show')).toContain('3 ignored paths');
  expect((await rig.launch(name)).cwd).toBe(path);
  expect(await rig.launch('child', { cwd: path }).then(() => rig.find('child'))).toMatchObject({
    base: name,
  });

  rig.sh('git worktree add -q ../by-hand; mkdir ../impostor; cp ../by-hand/.git ../impostor');
  const byHand = join(world.home, 'by-hand');
  expect(await rig.call('projects.find', { path: byHand })).toMatchObject({ name: 'project' });
  expect(await rig.launch(undefined, { cwd: byHand })).toMatchObject({ cwd: byHand });
  await expect(rig.launch(undefined, { cwd: '../impostor' })).rejects.toThrow('outside the project');
});

test('what cannot have a worktree is refused before anything is made', async ({ world, rig }) => {
  rig.sh('git branch feature/x; mkdir loose ../plain; git init -q ../empty');
  for (const folder of ['project/loose', 'plain', 'empty'])
    await rig.call('projects.add', { path: join(world.home, folder) });
  world.write('plain/.git', 'not a repository');
  for (const [name, more, words] of [
    ['a b', {}, 'cannot hold a space'],
    ['main', {}, 'is checked out in'],
    ['feature', {}, 'beside "feature/x"'],
    ['x', { base: 'nope' }, 'no branch "nope"'],
    ['x', { profile: 'codex' }, 'codex'],
    ['x', { project: 'empty' }, 'no commit yet'],
    ['x', { project: 'plain' }, 'needs a git repository'],
    ['x', { project: 'loose' }, 'Commit it first'],
  ])
    await expect(rig.launch(name, more)).rejects.toThrow(words);
  expect((await rig.call('state.get')).worktrees).toEqual([]);
  expect(rig.sh('git branch --format="%(refname:short)"')).toBe('feature/x\nmain');

  rig.sh('mkdir app; echo 1 >app/f; git add app; git commit -qm app; touch .git/index.lock');
  await rig.call('projects.add', { path: join(world.project, 'app') });
  const same = () => rig.launch('twin', { project: 'app', newWorktree: true });
  const folders = (await Promise.all([same(), same(), same()])).map(({ cwd }) =>
    cwd.split('/').slice(-2).join('/'),
  );
  expect(folders.sort()).toEqual(['twin-2/app', 'twin-3/app', 'twin/app']);
  const { root } = await rig.find('twin');
  await expect(rig.launch(undefined, { project: 'app', cwd: root })).rejects.toThrow('outside the project');
});

test('a set-up that fails, is cancelled or outlives the host keeps its prompt and runs once', async ({
  world,
  rig,
}) => {
  await rig.trust({ setup: ['echo no such package; test -e ~/fixed'] });
  const failed = await world.reins.attempt('run', 'claude', '--worktree', 'w', '--prompt', 'my long prompt');
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/\nno such package\n.*failed with code 1/),
  });
  const { id, ...worktree } = await rig.find('w');
  expect(worktree).toMatchObject({
    phase: 'incomplete',
    output: 'no such package',
    waiting: [{ prompt: 'my long prompt' }],
  });
  expect((await rig.call('state.get')).sessions).toEqual([]);

  const hold = 'echo $$ >>~/runs; echo fetching; until [ -e ~/go ]; do sleep 0.05; done';
  await rig.trust({ setup: [hold, 'echo second >>~/runs'] });
  const cancelled = expect(rig.call('worktrees.setUp', { id })).rejects.toThrow('was cancelled');
  await expect.poll(() => rig.find('w')).toMatchObject({ busy: { action: 'prepare' }, output: 'fetching' });
  await expect(rig.remove({ id })).rejects.toThrow('is busy');
  await rig.call('worktrees.cancel', { id });
  await cancelled;
  expect(rig.sh('kill -0 $(cat ~/runs) || echo ended; rm ~/runs')).toBe('ended');

  rig.call('worktrees.setUp', { id }).catch(() => {});
  await rig.crashAt('runs');
  expect((await rig.find('w')).busy).not.toBeNull();
  world.write('go', '');
  expect(await rig.atRest('w')).toMatchObject({ phase: 'ready', problem: null });
  expect(readFileSync(join(world.home, 'runs'), 'utf8')).toMatch(/^\d+\nsecond\n$/);
  await world.reins('worktree', 'start', 'w');
  expect(await rig.call('state.get')).toMatchObject({
    sessions: [{ title: 'my long prompt' }],
    worktrees: [{ waiting: [] }],
  });
});
