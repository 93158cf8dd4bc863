import { expect } from 'vitest';
import { prepareEval, SUITE } from '../eval/offline.ts';
import { test } from '../support/vitest.ts';

test('the shipped suite is judged by its commands, whatever the model claims, and leaves nothing behind', async ({
  world,
}) => {
  const { reins, model } = world;
  await prepareEval(world);
  const broken = world.write('broken.json', '\ufeff{ "goals": [{ "name": "a", "objective": "b" }] }\r\n');
  expect(await reins.attempt('eval', broken, '--harness=pi')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('verify'),
  });

  const { code, stdout } = await reins.attempt(
    'eval',
    SUITE,
    '--harness=pi',
    '--policy=unrestricted',
    '--json',
  );
  const { results, totals } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(results).toMatchObject([
    { goal: 'greet', outcome: 'completed', turns: 1 },
    { goal: 'sum', outcome: 'completed', turns: 2 },
    { goal: 'unique', outcome: 'out-of-budget', turns: 2 },
  ]);
  const tokens = model.requests
    .flatMap(({ usage }) => Object.values(usage))
    .reduce((sum, count) => sum + count);
  expect(totals).toMatchObject([{ profile: 'pi', goals: 3, passed: 2, turns: 5, tokens }]);
  expect(await reins.ls()).toEqual([]);
});
