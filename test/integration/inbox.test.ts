import { expect } from 'vitest';
import { hostApi, killHard, test } from './fake-agent/index.ts';

const brief = ({ content, read, settled }) => [content.kind, read, settled?.outcome, settled?.where];

test('dialogs, turns and errors each make one item, across a crash of the host', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  let api = await hostApi(world);
  const list = async (view) => (await api.call('inbox.list', { view })).items;
  const open = async () => (await list('open')).map(brief);
  const restart = async (meanwhile) => {
    await killHard((await world.reins.status()).pid);
    await meanwhile?.();
    await world.reins.ls();
    api = await hostApi(world);
  };

  await world.reins.wait(agent.id, 'idle');
  expect(await open()).toEqual([]);
  await agent.behave('hold');
  await agent.submit('one');
  await agent.report('blocked');
  await expect.poll(open).toEqual([['dialog', false, undefined, undefined]]);
  const [dialog] = await list('open');
  await restart();
  expect(await list('open')).toEqual([dialog]);
  await expect(api.call('inbox.dismiss', { id: dialog.id })).rejects.toThrow('cannot be dismissed');

  await agent.report('working');
  await expect.poll(open).toEqual([]);
  expect((await list('settled')).map(brief)).toEqual([['dialog', true, 'answered', 'terminal']]);

  await restart(() => agent.finish());
  await expect.poll(open).toEqual([['finished', false, undefined, undefined]]);
  const [finished] = await list('open');
  await restart();
  expect(await list('open')).toEqual([finished]);
  expect((await api.call('state.get', {})).inbox).toEqual({
    waiting: 0,
    news: 1,
    sessionsWithNews: [agent.id],
  });

  const reply = { id: finished.id, answer: { action: 'reply', text: 'two' } };
  await api.call('inbox.answer', reply);
  await expect(api.call('inbox.answer', reply)).rejects.toThrow('answered with the reins command');
  expect((await agent.seen()).prompts).toEqual(['one', 'two']);

  await api.call('inbox.look', { sessions: [agent.id] });
  await agent.report('error');
  await expect.poll(open).toEqual([['error', true, undefined, undefined]]);
  await expect(api.call('inbox.get', { id: finished.id })).rejects.toThrow('no item');

  await world.reins('rm', agent.id);
  expect([...(await list('open')), ...(await list('settled'))]).toEqual([]);
});
