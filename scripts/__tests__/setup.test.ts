import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../../test/support/vitest.ts';
import { ROOT } from '../command.mjs';

const OLD_NODE = "data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '20.0.0' })";

/** A checkout of the scripts alone, whose tools only write down that they ran. */
function checkout({ home, write }) {
  cpSync(join(ROOT, 'scripts'), join(home, 'scripts'), { recursive: true });
  write('package-lock.json', 'first');
  const log = join(home, 'log');
  const tool = (path, body = '') =>
    write(path, `#!/bin/sh\nPATH=/usr/bin:/bin\necho "\${0##*/} $1" >>'${log}'\n${body}`, 0o755);
  // Set-up puts the folder of its Node, and so the real npm, right after node_modules/.bin.
  tool('node_modules/.bin/npm', '[ ! -e broken ]');
  tool('node_modules/.bin/tsc');

  function typecheck(...nodeFlags) {
    rmSync(log, { force: true });
    const options = { cwd: home, env: { PATH: join(home, 'bin') }, encoding: 'utf8' };
    const { status, stderr } = spawnSync(
      process.execPath,
      [...nodeFlags, 'scripts/run.mjs', 'typecheck'],
      options,
    );
    return { status, stderr, ran: existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [] };
  }
  return { tool, typecheck };
}

test('installs the packages once for each lock file', ({ world }) => {
  const { typecheck } = checkout(world);
  expect(typecheck().ran).toEqual(['npm ci', 'tsc --build']);
  expect(typecheck().ran).toEqual(['tsc --build']);
  world.write('package-lock.json', 'second');
  expect(typecheck().ran).toEqual(['npm ci', 'tsc --build']);
});

test('a failed install fails the script, and is tried again', ({ world }) => {
  const { typecheck } = checkout(world);
  const broken = world.write('broken', '');
  expect(typecheck()).toMatchObject({ status: 1, ran: ['npm ci'] });
  rmSync(broken);
  expect(typecheck()).toMatchObject({ status: 0, ran: ['npm ci', 'tsc --build'] });
});

test('on an old Node without micromamba, says what to install', ({ world }) => {
  expect(checkout(world).typecheck('--import', OLD_NODE)).toEqual({
    status: 1,
    stderr: expect.stringMatching(/needs Node 26.*install micromamba/),
    ran: [],
  });
});

test('on an old Node, fetches a new one once and carries on in it', ({ world }) => {
  const { tool, typecheck } = checkout(world);
  tool(
    'bin/micromamba',
    `[ "$1" != create ] || { mkdir -p "$5/bin" && ln -s '${process.execPath}' "$5/bin/node"; }`,
  );
  expect(typecheck('--import', OLD_NODE).ran).toEqual([
    'micromamba --version',
    'micromamba create',
    'npm ci',
    'tsc --build',
  ]);
  expect(typecheck('--import', OLD_NODE).ran).toEqual(['tsc --build']);
});
