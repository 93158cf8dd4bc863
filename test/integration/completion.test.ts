import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { spawn } from 'node-pty';
import { expect } from 'vitest';
import { REINS } from '../support/paths.ts';
import { requires } from '../support/requires.ts';
import { test } from '../support/vitest.ts';

test('Tab offers commands, options, choices and live names, but no name that needs quoting', async ({
  world,
}) => {
  const { reins } = world;
  const offers = async (...words) => (await reins('complete', '--', ...words)).match(/^\S+/gm) ?? [];
  expect(await offers('read', '')).toEqual([]);
  expect(world.pids()).toEqual([]);

  await reins('project', 'add', '.', '--name', 'café');
  await reins('project', 'add', '..', '--name', 'c$(id)');
  const id = await reins.run('shell');
  expect(await offers('proj')).toEqual(['project']);
  expect(await offers('project', 'ad')).toEqual(['add']);
  expect(await offers('read', '--all', '')).toEqual([id]);
  expect(await offers('read', id, '--al')).toEqual(['--all']);
  expect(await offers('run', '--policy', 'un')).toEqual(['unrestricted']);
  expect(await offers('run', '--policy', 'ask', 'she')).toEqual(['shell']);
  expect(await offers('run', '--project', 'c')).toEqual(['café']);
});

test.for([
  ['bash', ['--norc'], 'eval "$(reins completion bash)"'],
  ['zsh', ['-f'], 'autoload compinit && compinit -u && eval "$(reins completion zsh)"'],
  ['fish', ['--no-config'], 'reins completion fish | source'],
])(
  '%s completes a command, and then a folder',
  async ([shell, args, setUp], { world, skip, onTestFinished }) => {
    requires({ skip }, shell);
    execFileSync('mkdir', [`${world.project}/heron-nest`]);
    const env = { ...world.env, PATH: `${dirname(REINS)}:${world.env.PATH}` };
    const terminal = spawn(shell, args, { cwd: world.project, env, cols: 200 });
    onTestFinished(() => terminal.kill());
    let output = '';
    terminal.onData((text) => {
      output += text;
    });
    terminal.write(`${setUp}; echo set''-up\r`);
    await expect.poll(() => output).toContain('set-up');
    terminal.write('reins proj\tad\thero\t\r');
    await expect.poll(() => world.reins('project', 'ls')).toContain('heron-nest');
  },
);
