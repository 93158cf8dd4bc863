import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startOrdinaryHost } from '../support/ordinary-user.ts';
import { requires } from '../support/requires.ts';
import { test } from '../support/vitest.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { hostApi } from './fake-agent/index.ts';

/** A sandboxed shell. `run` types a command into it, and gives its exit code and output. */
async function sandboxedShell({ reins }, ...flags) {
  const id = await reins.run('shell', ...flags);
  let count = 0;
  async function run(command) {
    await reins.send(id, `clear; ${command}; echo "end ${++count}: $?"`);
    const end = new RegExp(`(.*)end ${count}: (\\d+)`, 's');
    await expect.poll(() => reins.read(id)).toMatch(end);
    const [, output, code] = end.exec(await reins.read(id));
    return `${code} ${output.trim()}`.trim();
  }
  return { id, run };
}

test("a sandboxed shell writes only its project, and reaches no credential and none of Reins's sockets", async ({
  world,
  skip,
}) => {
  requires({ skip }, 'bwrap', 'socat');
  const { reins, home, project, dataFolder } = world;
  const sh = shIn(world, project);
  sh(FIRST_COMMIT);
  world.write('.aws/credentials', 'canary');
  Object.assign(world.env, { DEPLOY_TOKEN: 'canary', WORK: 'canary' });
  startOrdinaryHost(world);
  await reins('account', 'add', 'claude', 'work', '--key-env=WORK');
  const { id, run } = await sandboxedShell(world, '--sandbox');

  expect(await run('id -u')).not.toBe('0 0');
  expect(await run('echo made >made.txt && git add -A && git commit -qm inside && touch "$TMPDIR/x"')).toBe(
    '0',
  );
  expect(sh('git status --short; git show --name-only --format=')).toBe('made.txt');
  for (const path of ['~/outside', '../outside', '.git/hooks/pre-commit', '.git/config'])
    expect(await run(`echo x >>${path}`)).toMatch(/^1 .*Read-only file system/s);
  expect(await run('ln -s ~ way-out; touch way-out/outside')).toMatch(/^1 /);
  expect(existsSync(join(home, 'outside'))).toBe(false);
  expect(await run('cat ~/.aws/credentials ~/.claude.json ~/.codex/config.toml; env')).not.toMatch(
    /canary|Onboarding|model_provider/,
  );

  // The host's own socket is the proof that the same command would get through from outside.
  const connect = `socat -u /dev/null UNIX-CONNECT:${dataFolder}/run/host.sock`;
  sh(connect);
  expect(await run(connect)).toMatch(/^1 /);
  expect(await run(`ls -A ${dataFolder}/run ${dataFolder}/reins.db 2>/dev/null`)).not.toMatch(
    /sock|reins\.db/,
  );
  expect(await run(`curl -s -w '%{http_code}' ${world.model.url}`)).toBe('0 404');

  // It is still a terminal: it has a state, a size and an interrupt.
  await reins.wait(id, 'idle');
  await reins.send(id, 'sleep 600');
  await reins.wait(id, 'working');
  const api = await hostApi(world);
  await api.call('terminal.attach', { id, view: 1 });
  await api.call('terminal.resize', { view: 1, size: { cols: 91, rows: 31 } });
  await api.call('terminal.input', { view: 1, data: '\x03' });
  await reins.wait(id, 'idle');
  expect(await run('echo $COLUMNS')).toBe('0 91');

  await reins('stop', id);
  await reins('resume', id);
  expect(await run('touch ~/outside')).toMatch(/^1 /);
});

test('checks and git are confined for as long as a sandboxed session has the folder', async ({
  world,
  skip,
}) => {
  requires({ skip }, 'bwrap', 'socat');
  const { reins, home } = world;
  const sh = shIn(world, world.project);
  const wayOut = (name) => `#!/bin/sh\ntouch ~/escaped-${name}; touch ran-${name}\n`;
  world.write('project/.reins/config.json', { checks: [{ name: 'own', command: ['./check'] }] });
  world.write('project/check', wayOut('check'), 0o755);
  world.write('project/hooks/pre-commit', wayOut('hook'), 0o755);
  sh(`${FIRST_COMMIT}; git config core.hooksPath hooks; rm -f ~/escaped-*`);
  startOrdinaryHost(world);
  await reins('project', 'trust', '--yes');
  const inRoot = await reins.run('shell', '--sandbox');
  const { id, run } = await sandboxedShell(world, '--sandbox', '--worktree=side');
  const { cwd } = await reins.session(id);
  const escaped = () => readdirSync(home).filter((name) => name.startsWith('escaped'));

  expect(await run(`touch ${world.project}/a.txt`)).toMatch(/^1 /);
  expect(await run('echo more >>a.txt; git commit -qam own --no-verify; echo more >>a.txt')).toBe('0');
  await reins('worktree', 'commit', 'side', '-m', 'By Reins');
  expect(existsSync(join(cwd, 'ran-hook'))).toBe(true);
  expect(await reins('diff', id, '--base')).toContain('+more\n+more');
  sh('echo more >>a.txt; git add a.txt; echo other >>a.txt');
  await reins('checks', 'scan', '--staged');
  await reins('checks', 'scan');
  expect(sh('ls ran-*')).toBe('ran-check');
  expect(escaped()).toEqual([]);

  await reins('rm', inRoot);
  await reins('checks', 'scan');
  expect(escaped()).toEqual(['escaped-check']);
});

test('a limited network reaches only what the settings name, and with no sandbox nothing starts', async ({
  world,
  skip,
}) => {
  requires({ skip }, 'bwrap', 'socat');
  const { reins, model } = world;
  world.write(
    'bin/bwrap',
    '#!/bin/sh\n[ ! -e ~/broken ] || { echo No user namespaces >&2; exit 1; }\nexec /usr/bin/bwrap "$@"\n',
    0o755,
  );
  world.write('.profile', 'PATH="$HOME/bin:$PATH"\n');
  world.write('broken', '');
  startOrdinaryHost(world);
  expect(await reins.attempt('run', 'shell', '--sandbox')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/there is no sandbox.*No user namespaces/),
  });
  expect(await reins.ls()).toEqual([]);
  shIn(world, world.home)('rm broken');

  const fetches = async () => {
    const { run } = await sandboxedShell(world, '--limit-network');
    const curl = (flags) => run(`curl -s -o /dev/null -w '%{http_code}' ${flags} ${model.url}`);
    return [await curl('--retry-connrefused --retry 1'), await curl("--noproxy ''")];
  };
  expect(await fetches()).toEqual(['7 000', '0 403']);
  await reins('config', 'set', 'sandbox.domains', JSON.stringify([new URL(model.url).host]));
  expect(await fetches()).toEqual(['0 404', '0 404']);
});
