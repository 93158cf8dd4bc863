import { mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { until } from '../support/until.ts';
import { fakeAgent, hostApi, killHard, test } from './fake-agent/index.ts';
import { toolsOf } from './fake-agent/tools.ts';

const idle = (api, { id }) => api.call('sessions.wait', { id, states: ['idle'] });
const viewOf = async (api, { id }) =>
  (await api.call('state.get', {})).sessions.find((each) => each.id === id);
const promptsOf = async (agent) => (await agent.seen()).prompts;

test('an answer goes back once: as the result while the call waits, and otherwise as a prompt', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  let api = await hostApi(world);
  const { call, url, headers } = await toolsOf(agent);
  const waiting = async () => (await api.call('inbox.list', { view: 'waiting' })).items;
  const asked = (text) =>
    until(text, async () => (await waiting()).find(({ content }) => content.text === text));
  const reply = ({ id }, text) => api.call('inbox.answer', { id, answer: { action: 'reply', text } });
  await agent.behave('hold');
  await agent.submit('work');
  await api.call('sessions.wait', { id: agent.id, states: ['working'] });

  const quick = call('ask_user', { question: 'Quick?', choices: ['Yes', 'No'], only_choices: true });
  const first = await asked('Quick?');
  expect(await viewOf(api, agent)).toMatchObject({ state: 'needs-you', detail: 'Quick?' });
  expect(await waiting()).toEqual([first]);
  await reply(first, 'Yes');
  expect(await quick).toBe('The user answered: Yes');
  expect((await viewOf(api, agent)).state).toBe('working');

  const dismissed = call('ask_user', { question: 'Needless?' });
  await api.call('inbox.dismiss', { id: (await asked('Needless?')).id });
  expect(await dismissed).toContain('dismissed');

  // One CLI cancels its call, and another only hangs up.
  const cancel = new AbortController();
  call('ask_user', { question: 'Cancelled?' }, { signal: cancel.signal }).catch(() => {});
  const cancelled = await asked('Cancelled?');
  cancel.abort();
  await api.call('sessions.wait', { id: agent.id, states: ['working'] });
  await reply(cancelled, 'one');
  const hangUp = new AbortController();
  const params = { name: 'ask_user', arguments: { question: 'Hung up?' } };
  const request = fetch(url, {
    method: 'POST',
    headers: {
      ...headers,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    signal: hangUp.signal,
  });
  const hungUp = await asked('Hung up?');
  hangUp.abort();
  await expect(request).rejects.toThrow();
  await call('post_report', { title: 'So\nfar', markdown: '# Good' });
  await reply(hungUp, 'two');
  await expect.poll(async () => (await viewOf(api, agent)).queued).toBe(2);

  const crashed = call('ask_user', { question: 'Crashed?' }).catch((error) => error);
  const last = await asked('Crashed?');
  await killHard((await world.reins.status()).pid);
  expect(await crashed).toBeInstanceOf(Error);
  await world.reins.status();
  api = await hostApi(world);
  expect(await call('ask_user', { question: 'Crashed?' })).toContain('not answered yet');
  expect(await waiting()).toEqual([last]);
  await agent.behave('answer');
  await agent.finish();
  await expect.poll(() => viewOf(api, agent)).toMatchObject({ state: 'needs-you', queued: 0 });
  expect(await promptsOf(agent)).toEqual([
    'work',
    expect.stringMatching(/> Cancelled\?\nThey answered: one$/),
    expect.stringMatching(/> Hung up\?\nThey answered: two$/),
  ]);

  await api.call('sessions.stop', { id: agent.id });
  await reply(last, 'three');
  await api.call('sessions.resume', { id: agent.id });
  await idle(api, agent);
  expect(await promptsOf(agent)).toEqual([expect.stringMatching(/> Crashed\?\nThey answered: three$/)]);
  const { items } = await api.call('inbox.list', {});
  expect(items.map(({ content }) => content)).toContainEqual({
    kind: 'report',
    title: 'So far',
    markdown: '# Good',
  });
});

test('an agent reaches no shell, no other project and nothing wider than itself', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  const api = await hostApi(world);
  const start = async (profile, more) =>
    fakeAgent(world, (await api.call('sessions.launch', { project: 'project', profile, ...more })).id);
  mkdirSync(`${world.home}/other`);
  await api.call('projects.add', { path: `${world.home}/other` });
  const [shell, foreign, wide, peer] = await Promise.all([
    start('shell'),
    start('claude', { project: 'other' }),
    start('claude', { policy: 'auto' }),
    start('claude'),
  ]);
  const { call, json } = await toolsOf(agent);
  const message = ({ id }, text = 'hello') => json('message_session', { id, text });

  const { sessions } = await json('list_sessions');
  expect(Object.fromEntries(sessions.map(({ id, canMessage }) => [id, canMessage]))).toEqual({
    [agent.id]: false,
    [wide.id]: false,
    [peer.id]: true,
  });
  for (const { id } of [shell, foreign]) {
    for (const tool of ['read_session', 'wait_for_session'])
      await expect(call(tool, { id })).rejects.toThrow('No agent of your project');
    await expect(message({ id })).rejects.toThrow('No agent of your project');
  }
  await agent.hook('Stop', { permission_mode: 'bypassPermissions' });
  await expect(message(wide)).rejects.toThrow('"auto" may do more than you may with "ask"');
  const task = { harness: 'claude', title: 'Task', prompt: 'go' };
  await expect(call('start_session', { ...task, harness: 'shell' })).rejects.toThrow('cannot start a shell');
  await expect(call('start_session', { ...task, policy: 'auto' })).rejects.toThrow('only with plan or ask');
  for (const more of [{ account: 'work' }, { project: 'other' }, { consent: 'yes' }])
    await expect(call('start_session', { ...task, ...more })).rejects.toThrow('Unrecognized key');

  await idle(api, peer);
  await peer.behave('hold');
  expect(await message(peer, '/exit\n@notes')).toEqual({ outcome: 'delivered' });
  expect(await message(peer, 'later')).toMatchObject({ outcome: 'queued' });
  // The user switches modes, of which only the screen tells.
  const showMode = (mode) => peer.write(`\x1b7\x1b[4;1H\x1b[K  ${mode}\x1b8`);
  await showMode('⏵⏵ accept edits on');
  await peer.finish();
  await idle(api, peer);
  expect(await promptsOf(peer)).toEqual([
    expect.stringMatching(`^\\[Reins\\] From another agent .*${agent.id}.*\n> /exit\n> \\\\@notes$`),
  ]);

  const canMessage = async () =>
    (await json('list_sessions')).sessions.find(({ id }) => id === peer.id).canMessage;
  await showMode('');
  await api.call('terminal.attach', { id: peer.id, view: 1 });
  await api.call('terminal.input', { view: 1, data: '\x1b[I' });
  await expect.poll(canMessage).toBe(true);
  await api.call('terminal.input', { view: 1, data: '\x1b[Z' });
  await expect(message(peer)).rejects.toThrow('whether they widened its policy');
  await showMode('⏸ manual mode on');
  await expect.poll(canMessage).toBe(true);
  for (const other of [foreign, wide]) expect(await promptsOf(other)).toEqual([]);
});

test('depth, count, messages and waits are bounded', async ({ world, launch }) => {
  const root = await launch();
  const api = await hostApi(world);
  const start = async (tools) =>
    fakeAgent(
      world,
      (await tools.json('start_session', { harness: 'claude', title: 'Task', prompt: 'go' })).id,
    );
  const rootTools = await toolsOf(root);
  const child = await start(rootTools);
  const childTools = await toolsOf(child);
  const grandchild = await start(childTools);
  await expect(start(await toolsOf(grandchild))).rejects.toThrow('at most 2 levels');
  expect(await viewOf(api, grandchild)).toMatchObject({ parentId: child.id, title: 'Task', policy: 'ask' });

  await idle(api, child);
  await expect(rootTools.call('wait_for_session', { id: root.id })).rejects.toThrow('could never end');
  await child.report('working');
  await api.call('sessions.wait', { id: child.id, states: ['working'] });
  const waited = rootTools.json('wait_for_session', { id: child.id });
  await expect
    .poll(() => childTools.call('wait_for_session', { id: root.id }).catch(String))
    .toContain('could never end');
  await child.hook('Stop', { last_assistant_message: 'It is 42.' });
  await child.report('done');
  expect(await waited).toMatchObject({ state: 'idle', answer: 'It is 42.' });

  const more = await Promise.allSettled(Array.from({ length: 7 }, () => start(rootTools)));
  expect(more.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    expect.stringContaining('8 sessions'),
  ]);

  const message = () => childTools.json('message_session', { id: grandchild.id, text: 'again' });
  for (let given = 1; given < 30; given++) await message();
  await expect(message()).rejects.toThrow('30 times without the user');
  await api.call('terminal.attach', { id: child.id, view: 1 });
  await api.call('terminal.input', { view: 1, data: 'x' });
  await message();

  await api.call('sessions.remove', { id: child.id });
  expect((await viewOf(api, grandchild)).end).toBeNull();
});
