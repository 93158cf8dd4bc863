import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { test } from './worktree-rig.ts';

/** Every file's name, mode and bytes, and all that git knows of the checkout. */
const SNAPSHOT = `find . -path ./.git -prune -o -printf '%p %m %l\\n' -type f -exec sha1sum {} + | sort
git status --porcelain=v2 --branch --ignored; git diff --cached`;
const COLLECT = 'git worktree prune; git reflog expire --all --expire=now; git gc -q --prune=now';

test('removal lists an unpushed commit, edits, untracked and ignored files first, and all can be restored', async ({
  world,
  rig,
}) => {
  const { reins } = world;
  await rig.trust({ copy: ['.env'], teardown: ['echo down >>~/teardowns; test -e ~/may-go'] });
  const worktree = await rig.make('work');
  const { id, path, sh } = worktree;
  const session = await rig.launch('work', { profile: 'claude', prompt: 'hello' });
  sh(`echo b >b.txt; git add b.txt; git commit -qm 'only here'; echo staged >a.txt; git add a.txt; echo edited >>a.txt
    echo x >"new
line"; ln -s a.txt link; echo KEY=2 >.env; touch "$(printf 'latin\\351')"; chmod +x b.txt`);
  const before = sh(SNAPSHOT);

  const asked = await reins.attempt('worktree', 'rm', 'work');
  expect(asked).toMatchObject({ code: 1, stderr: expect.stringContaining('Nothing was removed') });
  expect(asked.stdout).toMatch(
    /1 unpushed commit:\n {2}\w+ only here\n2 edited files:\n {2}a.txt\n {2}b.txt\n3 untracked/,
  );
  for (const words of [
    'new\\nline',
    '1 ignored path:\n  .env',
    'This stops “hello”',
    'work is kept',
    'For 7 days',
  ])
    expect(asked.stdout).toContain(words);

  const { digest } = await rig.call('worktrees.inspect', { id });
  sh('touch late');
  await expect(rig.call('worktrees.remove', { id, seen: digest })).rejects.toThrow(
    'changed since it was listed',
  );
  sh('rm late');
  await expect(rig.remove(worktree)).rejects.toThrow('failed with code 1');
  expect(await rig.find('work')).toMatchObject({
    phase: 'ready',
    problem: expect.stringContaining('may-go'),
  });

  world.write('may-go', '');
  await reins('worktree', 'rm', 'work', '--yes');
  expect(existsSync(path)).toBe(false);
  expect(rig.sh('git worktree list | wc -l; git log -1 --format=%s work')).toBe('1\nonly here');
  await expect(rig.call('sessions.resume', { id: session.id })).rejects.toThrow(
    'reins worktree restore work',
  );

  // Another worktree may take the name, but never the folder that the old sessions remember.
  const second = await rig.make('work');
  expect(second.path).not.toBe(path);
  await rig.remove(second);
  rig.sh(`git branch -D work; ${COLLECT}`);
  expect(await reins('worktree', 'restore', id)).toBe(path);
  expect(sh(SNAPSHOT)).toBe(before);
  expect(await rig.call('sessions.resume', { id: session.id })).toMatchObject({ cwd: path });
});

test('only a merged branch that Reins made is deleted, and a worktree that is gone or damaged can be dismissed', async ({
  world,
  rig,
}) => {
  const branches = () => rig.sh('git branch --format="%(refname:short)"').split('\n');
  rig.sh('git branch mine');
  const [empty, mine, gone, detached, broken] = await Promise.all(
    ['empty', 'mine', 'gone', 'detached', 'broken'].map((name) => rig.make(name)),
  );
  gone.sh('git commit -q --allow-empty -m kept; rm -rf "$PWD"');
  detached.sh('git checkout -q --detach; git commit -q --allow-empty -m adrift');
  broken.sh('rm .git; echo precious >file');
  expect(await rig.call('worktrees.inspect', { id: gone.id })).toMatchObject({
    folder: 'missing',
    unpushed: { total: 1 },
  });
  expect(await rig.call('worktrees.inspect', { id: broken.id })).toMatchObject({ folder: 'unreadable' });
  rig.sh('git worktree lock "$1"', mine.root);
  await expect(rig.remove(mine)).rejects.toThrow('is locked');
  rig.sh('git worktree unlock "$1"', mine.root);

  for (const each of [empty, mine, gone, detached, broken]) await rig.remove(each);
  expect(branches()).toEqual(['detached-detached', 'gone', 'main', 'mine']);
  expect(await rig.find('gone')).toBeUndefined();
  await expect(rig.call('projects.remove', { project: 'project' })).rejects.toThrow('still has');

  rig.sh('git commit -q --allow-empty -m later; git branch -f mine; mkdir -p "$1/new"', broken.root);
  await expect(rig.call('worktrees.restore', { id: broken.id })).rejects.toThrow('is in the way');
  rig.sh('rmdir "$1/new"', broken.root);
  for (const { id } of [mine, broken]) await rig.call('worktrees.restore', { id });
  expect(mine.sh('git branch --show-current; git log -1 --format=%s')).toBe('mine-restored\nfirst');
  expect(broken.sh('cat file')).toBe('precious');

  await rig.crashAt('.profile', () => {
    const database = new DatabaseSync(join(world.dataFolder, 'reins.db'));
    const aged = "UPDATE worktrees SET record = json_set(record, '$.removal.at', ?) WHERE id = ?";
    for (const [days, { id }] of [
      [7.1, empty],
      [6.9, detached],
    ])
      database.prepare(aged).run(Date.now() - days * 86_400_000, id);
    database.close();
  });
  await expect.poll(() => rig.find('empty')).toBeUndefined();
  expect(await rig.find('detached')).toMatchObject({ phase: 'removed', busy: null });
  await rig.call('worktrees.purge', { id: detached.id });
  expect(
    rig.sh('git for-each-ref refs/reins/removed; ls .git/reins-removed; find ~/.reins -name removed'),
  ).toBe('');
  expect(rig.sh('git log -1 --format=%s detached-detached')).toBe('adrift');
});

test('submodules and a merge in conflict come back from a removal that a crash cut in two', async ({
  world,
  rig,
}) => {
  rig.sh(`git config --global protocol.file.allow always; git init -q ../lib; git -C ../lib commit -q --allow-empty -m lib
    git submodule -q add "$HOME/lib" vendor/lib; git commit -qm lib`);
  await rig.trust({ teardown: ['echo down >>~/teardowns; until [ -e ~/go ]; do sleep 0.05; done'] });
  const worktree = await rig.make('deep');
  const { id, sh } = worktree;
  sh('cd vendor/lib; git commit -q --allow-empty -m inner; cd ../..; echo ours >a.txt; git commit -qam ours');
  await expect(rig.call('worktrees.merge', { id })).rejects.toThrow(/submodules first.*inner/);
  rig.sh('echo theirs >a.txt; git commit -qam theirs');
  sh('git merge main || touch vendor/lib/loose');
  expect(await rig.call('worktrees.inspect', { id })).toMatchObject({
    midway: 'merge',
    conflicts: { items: ['a.txt'] },
    untracked: { items: ['vendor/lib/loose'] },
    unpushed: { items: [expect.stringContaining('ours'), expect.stringMatching(/^vendor\/lib: \w+ inner/)] },
  });
  await expect(rig.call('worktrees.commit', { id, message: 'x' })).rejects.toThrow('conflicts in a.txt');
  const before = sh(SNAPSHOT);

  rig.remove(worktree).catch(() => {});
  await rig.crashAt('teardowns');
  await expect(rig.launch('deep')).rejects.toThrow('is being removed');
  // The next crash falls between the two renames.
  world.write(
    'bin/mv',
    '#!/bin/sh\ncase $2 in */reins-removed/*) [ -e ~/cut ] || { touch ~/cut; exec sleep 600; } ;; esac\nexec /bin/mv "$@"\n',
    0o755,
  );
  world.write('go', '');
  await rig.crashAt('cut');
  expect(await rig.atRest('deep')).toMatchObject({ phase: 'removed', problem: null });
  expect(rig.sh(`cat ~/teardowns; ${COLLECT}`)).toBe('down');

  await rig.call('worktrees.restore', { id });
  expect(sh(SNAPSHOT)).toBe(before);
  sh('echo both >a.txt; git add a.txt; rm vendor/lib/loose');
  await rig.call('worktrees.commit', { id, message: 'Resolve' });
  expect(sh('git log -1 --format=%p | wc -w; git -C vendor/lib log -1 --format=%s')).toBe('2\ninner');
});
