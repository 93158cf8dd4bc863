import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { postItems } from '../support/inbox.ts';
import { REINS } from '../support/paths.ts';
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
    sessionsWaiting: [],
    news: 1,
    sessionsWithNews: [agent.id],
  });

  const reply = { id: finished.id, answer: { action: 'reply', text: 'two' } };
  await api.call('inbox.answer', reply);
  await expect(api.call('inbox.answer', reply)).rejects.toThrow('answered with the reins command');
  await expect.poll(async () => (await agent.seen()).prompts).toEqual(['one', 'two']);
  await world.reins.wait(agent.id, 'working');

  await api.call('inbox.look', { sessions: [agent.id] });
  await agent.report('error');
  await expect.poll(open).toEqual([['error', true, undefined, undefined]]);
  await expect(api.call('inbox.get', { id: finished.id })).rejects.toThrow('no item');

  await world.reins('rm', agent.id);
  expect([...(await list('open')), ...(await list('settled'))]).toEqual([]);
});

test('scripts follow, explain and answer, and an agent cannot answer', async ({ world, launch }) => {
  const { reins } = world;
  const agent = await launch();
  await reins.wait(agent.id, 'idle');
  const lines = [];
  const events = spawn(REINS, ['events'], { env: world.env, stdio: ['ignore', 'pipe', 'inherit'] });
  createInterface(events.stdout).on('line', (line) => lines.push(JSON.parse(line)));
  await expect
    .poll(() => lines[0])
    .toMatchObject({ type: 'snapshot', sessions: [{ id: agent.id }], items: [] });

  const finishTurn = async () => {
    await expect
      .poll(() => lines.findLast(({ session }) => session?.id === agent.id)?.session.state)
      .toBe('working');
    await agent.finish();
  };
  await agent.behave('hold');
  await agent.submit('one');
  await finishTurn();
  await expect.poll(() => lines.find(({ type }) => type === 'item')?.item.content.kind).toBe('finished');
  const { id } = lines.find(({ type }) => type === 'item').item;
  expect(await reins('explain', agent.id)).toMatch(
    /^The state is idle.* reported this state itself\.\n\n\* Status report .* its turn is done\.\n {2}Hooks .* it is idle\./,
  );

  for (const clear of ['', 'env -u REINS_SESSION']) {
    const said = await agent.shell(`${clear} '${REINS}' answer ${id} reply mine`);
    expect(said).toContain('only the user may answer');
  }
  expect(await reins.attempt('answer', id, 'approve')).toMatchObject({
    code: 2,
    stderr: 'reins: This item takes reply, not approve.\n',
  });
  const shell = await reins.run('shell');
  await reins.send(shell, `'${REINS}' answer ${id} reply --two`);
  await expect.poll(async () => (await agent.seen()).prompts).toEqual(['one', '--two']);
  await finishTurn();
  await expect.poll(() => lines.filter(({ item }) => item && !item.settled)).toHaveLength(2);
  expect(lines.filter(({ type }) => type === 'item-removed')).toMatchObject([{ id }]);

  await reins('quit');
  const text = '<b>Run\x1b]0;x\x07 \x9b2J\u202ethis</b>';
  const question = { kind: 'question', text, choices: ['Yes', text], freeText: false };
  const [{ id: asked }] = postItems(world, agent.id, [question]);
  const printed = [await reins('inbox'), await reins('inbox', asked)];
  expect(printed[0].split('\n').map((row) => row.split(/ +/)[1])).toEqual(['KIND', 'question', 'finished']);
  for (const each of printed) expect(each).toContain('<b>Run\\u{1b}]0;x\\u{7} \\u{9b}2J\\u{202e}this</b>');
  const json = await reins('inbox', '--waiting', '--json');
  expect(json).not.toMatch(/(?!\n)\p{Cc}/u);
  expect(JSON.parse(json)).toMatchObject([{ content: question }]);
  expect((await reins.attempt('answer', asked, 'choose', '3')).stderr).toContain('from 1 to 2');
  await expect.poll(() => lines.findLast(({ type }) => type === 'snapshot').items).toHaveLength(2);
  expect(lines.filter(({ type }) => type === 'disconnected')).toHaveLength(1);
});
