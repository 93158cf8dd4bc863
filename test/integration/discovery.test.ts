import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hostApi, test } from './fake-agent/index.ts';

/** A Codex that logs each request for its models, and then runs `answer`. */
const codex = (answer) => `#!/bin/sh
case $1 in
  --version) echo 1.0.0 ;;
  app-server) exit 1 ;;
  debug) echo asked >> "$HOME/asked"; ${answer} ;;
  *) printf '\\033]7501;state=idle\\007'; exec cat ;;
esac
`;
const listing = (...slugs) =>
  `echo '${JSON.stringify({ models: slugs.map((slug) => ({ slug, visibility: 'list' })) })}'`;

async function discover(world, wait = true) {
  await world.reins.status();
  const api = await hostApi(world);
  const asking = api.call('harnesses.discover', { harness: 'codex' });
  if (wait) await asking;
  else asking.catch(() => {});
  return (await api.call('state.get', {})).harnesses.find(({ id }) => id === 'codex');
}

test('a list is asked for once for each version, and a failure keeps the last one', async ({
  world,
  launch: _,
}) => {
  world.write('bin/codex', codex(listing('small', '--not-a-model', 'large')), 0o755);
  expect(await discover(world)).toMatchObject({ models: ['small', 'large'], discoveryProblem: null });
  await world.reins('quit');
  expect((await discover(world)).models).toEqual(['small', 'large']);
  expect(readFileSync(join(world.home, 'asked'), 'utf8')).toBe('asked\n');

  world.write('bin/codex', codex('echo "{ not json"'));
  expect(await discover(world)).toMatchObject({
    models: ['small', 'large'],
    discoveryProblem: expect.stringMatching(/^The models discovery of Codex failed/),
  });
});

test('a hung probe holds up neither the state nor a launch', async ({ world, launch }) => {
  world.write('bin/codex', codex('exec sleep 600'), 0o755);
  expect((await discover(world, false)).models).toEqual([]);
  await world.reins.wait((await launch('codex')).id, 'idle');
  expect(readFileSync(join(world.home, 'asked'), 'utf8')).toBe('asked\n');
  expect((await discover(world, false)).discoveryProblem).toBeNull();
});
