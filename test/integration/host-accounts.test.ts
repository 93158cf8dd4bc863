import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startBus, startKeychain } from '../support/keychain.ts';
import { REINS } from '../support/paths.ts';
import { argvOf } from '../support/processes.ts';
import { fakeAgent, hostApi, killHard, test } from './fake-agent/index.ts';

const CANARY = 'sk-canary-7f3a91';

const filesHolding = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));

test('a key lives in the keychain, reaches the CLI through env, and is nowhere else', async ({
  world,
  launch,
  skip,
}) => {
  const { reins } = world;
  const add = (...args) =>
    spawnSync(REINS, ['account', 'add', 'claude', ...args], {
      env: world.env,
      input: `${CANARY}\n`,
      encoding: 'utf8',
    });
  await startBus({ skip }, world);
  await reins.status();
  let api = await hostApi(world);
  const isReady = async () => (await api.call('keychain.check', {})).problem === null;

  const refusals = [add('work'), add('work', CANARY), add('work', `--key=${CANARY}`)];
  expect(refusals.map(({ status }) => status)).toEqual([1, 2, 2]);
  expect(refusals[0].stderr).toMatch(/keychain is missing.*--key-env/);
  await expect(api.call('accounts.add', { harness: 'claude', name: 'work', key: CANARY })).rejects.toThrow(
    /not stored/,
  );

  let keychain = await startKeychain(world, isReady);
  expect(add('work', '--default')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  const agent = await launch();
  const keyOf = async ({ seen }) => (await seen()).env.REINS_ACCOUNT_KEY;
  expect(await keyOf(agent)).toBe(CANARY);
  expect(await keyOf(fakeAgent(world, await reins.run('claude', '--no-account')))).toBeUndefined();

  const shown = [
    refusals,
    await api.call('state.get', {}),
    await reins('account', 'ls', '--json'),
    await reins('config', '--json'),
    world.pids().map(argvOf),
  ];
  expect(JSON.stringify(shown)).not.toContain(CANARY);
  expect(shown[2]).toContain('"keyFrom": "keychain"');
  expect([world.dataFolder, world.home].flatMap((folder) => filesHolding(folder, CANARY))).toEqual([]);

  // A keychain that hangs holds up only the launch that needs it.
  await reins('stop', agent.id);
  keychain.kill('SIGSTOP');
  const stuck = api.call('sessions.resume', { id: agent.id }).catch((error) => error.message);
  await api.call('sessions.launch', { project: 'project', profile: 'shell' });
  await killHard(keychain.pid);
  expect(await stuck).toMatch(/account "work" cannot be used.*keychain/);

  // The key outlives both processes, and the session keeps its account when the default changes.
  await reins('quit');
  await reins('config', 'unset', 'harnesses.claude.account');
  api = await hostApi(world);
  keychain = await startKeychain(world, isReady);
  await reins('resume', agent.id);
  expect(await keyOf(agent)).toBe(CANARY);

  const { accounts } = (await api.call('state.get', {})).settings.harnesses.claude;
  const resume = async () => (await reins.attempt('resume', agent.id)).stderr;
  await reins('stop', agent.id);
  await reins('account', 'rm', 'claude', 'work');
  expect(await resume()).toMatch(/no account "work"/);
  await api.call('settings.set', { path: ['harnesses', 'claude', 'accounts'], value: accounts });
  expect(await resume()).toMatch(/key is not in the keychain/);
});
