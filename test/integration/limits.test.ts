import { expect } from 'vitest';
import { hitLimit, inTwoHours, passLimits } from '../support/limits.ts';
import { fakeAgent, hostApi, killHard, test } from './fake-agent/index.ts';

test('one continuation follows the reset, if asked for and unless something else goes on', async ({
  world,
  launch,
}) => {
  const plain = await launch();
  let api = await hostApi(world);
  const start = async () =>
    fakeAgent(world, (await api.call('sessions.launch', { project: 'project', profile: 'claude' })).id);
  const [optedOut, typedIn, selfReliant, queued] = await Promise.all([start(), start(), start(), start()]);
  const agents = [plain, optedOut, typedIn, selfReliant, queued];
  const views = async () => {
    const { sessions } = await api.call('state.get', {});
    return agents.map(({ id }) => sessions.find((each) => each.id === id));
  };
  const continuations = async () => (await views()).map(({ limit }) => limit?.continuation);
  const limitItems = async () =>
    (await api.call('inbox.list', {})).items.filter(({ content }) => content.kind !== 'finished');
  const restart = async (meanwhile) => {
    await killHard((await world.reins.status()).pid);
    meanwhile?.(world);
    await world.reins.status();
    api = await hostApi(world);
  };

  const resetsAt = inTwoHours();
  const [text] = await Promise.all(agents.map((agent) => hitLimit(agent, resetsAt)));
  await expect
    .poll(views)
    .toMatchObject(
      agents.map(() => ({ state: 'limited', detail: text, limit: { resetsAt, continuation: null } })),
    );
  expect((await limitItems()).map(({ content }) => content)).toEqual(
    agents.map(() => ({ kind: 'limited', text, resetsAt })),
  );

  await world.reins('config', 'set', 'continueAfterLimit', 'true');
  await world.reins('continue', optedOut.id, 'off');
  for (const [view, [{ id }, data]] of [
    [plain, '\x1b[I'],
    [typedIn, 'x\x7f'],
  ].entries()) {
    await api.call('terminal.attach', { id, view });
    await api.call('terminal.input', { view, data });
  }
  await selfReliant.write('\x1b7\x1b[4;1H    Continuing automatically at 2:52am · esc to cancel\x1b8');
  expect(await api.call('sessions.send', { id: queued.id, text: 'next' })).toMatchObject({
    outcome: 'queued',
  });
  await expect.poll(continuations).toEqual(['reins', null, null, 'cli', null]);

  await restart(passLimits);
  const after = ['idle', 'limited', 'limited', 'limited', 'idle'];
  const states = async () => (await views()).map(({ state }) => state);
  await expect.poll(states).toEqual(after);
  await restart();
  await expect.poll(states).toEqual(after);
  expect(await Promise.all(agents.map(async (agent) => (await agent.seen()).prompts.slice(1)))).toEqual([
    [expect.stringContaining('Continue where you left off')],
    [],
    [],
    [],
    ['next'],
  ]);
  expect(await limitItems()).toHaveLength(3);
});
