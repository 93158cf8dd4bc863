import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ASSISTANT_KEY, allSent, setUpAssistant } from '../support/assistant.ts';
import { openApprovals } from '../support/inbox.ts';
import { answerTo, ask } from '../support/mock-model/script.ts';
import { procFile } from '../support/processes.ts';
import { startRemote } from '../support/sshd.ts';
import { test } from '../support/vitest.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { hostApi, killHard } from './fake-agent/index.ts';

const project = 'project';
const workers = (world) => world.pids().filter((pid) => procFile(pid, 'cmdline')?.includes('assistant.mjs'));

/** Sends a prompt whose tool call must be confirmed, answers that, and gives the question. */
async function confirming(world, prompt, answer) {
  const asked = world.reins('assistant', 'ask', prompt);
  const [{ id, content }] = await openApprovals(world);
  await world.reins('answer', id, answer);
  await asked;
  return content;
}

test('commands and writes outside the project wait for the inbox, and edits can be rewound', async ({
  world,
}) => {
  const { reins, home, model } = world;
  const sh = shIn(world, world.project);
  sh(`${FIRST_COMMIT}; ln -s .. up; ln -s ~/not-yet dangling`);
  await setUpAssistant(world);
  await reins('config', 'set', 'assistant.allow', '["git status"]');
  const write = (path) => ask.tool('write', { path, content: 'new\n' });
  expect(workers(world)).toEqual([]);

  await reins('assistant', 'ask', ask.shell('git status --short'));
  expect(model.requests.at(-1).toolResult).toContain('?? up');
  expect(await confirming(world, ask.shell('git status; rm a.txt'), 'deny')).toMatchObject({
    text: 'git status; rm a.txt',
    warning: 'Destructive: it deletes files.',
  });
  expect(model.requests.at(-1).toolResult).toContain('The user did not allow this');
  expect(sh('cat a.txt')).toBe('one\ntwo');

  for (const [path, landing] of [
    ['up/new/file', 'new/file'],
    ['dangling', 'not-yet'],
    ['.git/hooks/x', 'project/.git/hooks/x'],
  ])
    expect((await confirming(world, write(path), 'deny')).description).toContain(join(home, landing));
  expect(sh('ls ~ .git/hooks')).not.toMatch(/^(new|not-yet|x)$/m);
  await confirming(world, write('up/outside'), 'approve');
  expect(sh('cat ~/outside')).toBe('new');

  await reins(
    'assistant',
    'ask',
    ask.tool('edit', { path: 'a.txt', edits: [{ oldText: 'one', newText: 'first' }] }),
  );
  const [{ id }] = await reins.ls();
  expect(await reins('diff', id, '--turn')).toContain('-one\n+first');
  await reins('rewind', id, '7', '--yes');
  expect(sh('cat a.txt')).toBe('one\ntwo');

  // A question that its host does not outlive is withdrawn, and the command is never run.
  const asked = reins.attempt('assistant', 'ask', ask.shell('touch late'));
  await openApprovals(world);
  await killHard((await reins.status()).pid);
  await asked;
  await openApprovals(world, 0);
  await expect.poll(() => workers(world)).toEqual([]);
  expect(existsSync(join(world.project, 'late'))).toBe(false);
  const { entries } = await (await hostApi(world)).call('assistant.chat', { project });
  expect(entries.slice(0, 2)).toMatchObject([
    { kind: 'user' },
    { kind: 'tool', tool: 'bash', state: 'done' },
  ]);
  await reins('project', 'rm', project);
});

test('the model gets the context that is shown, no secret, and in privacy mode no context', async ({
  world,
}) => {
  const { reins, model } = world;
  const canaries = { stored: 'stored-canary-1234', known: `ghp_${'aB3'.repeat(12)}` };
  world.env.WORK = canaries.stored;
  shIn(world, world.project)(`${FIRST_COMMIT}; git checkout -qb topic; echo more >>a.txt`);
  world.write('project/notes.txt', `${canaries.stored} and ${canaries.known}\n`);
  world.write('project/AGENTS.md', `Prefer the heron. ${canaries.known}`);
  await setUpAssistant(world, 'anthropic');
  await reins('account', 'add', 'claude', 'work', '--key-env=WORK');
  const api = await hostApi(world);
  await expect(api.call('assistant.remember', { project, text: 'é'.repeat(4097) })).rejects.toThrow(
    'longer than 8192',
  );
  await api.call('assistant.remember', { project, text: `Tabs, never spaces. ${canaries.stored}` });
  expect(model.requests).toEqual([]);

  await reins('assistant', 'ask', ask.tool('read', { path: 'notes.txt' }));
  await reins('assistant', 'ask', `What is ${canaries.known}?`);
  const context = await api.call('assistant.context', { project });
  expect(context).toMatch(/Branch: topic\nUncommitted changes: yes.*Tabs, never spaces. \[redacted\]/s);
  expect(model.requests[0]).toMatchObject({ auth: ASSISTANT_KEY, prompts: [context, expect.anything()] });
  expect(model.requests[1].toolResult).toContain('[redacted] and [redacted]');
  expect(allSent(world)).toContain('Prefer the heron.');
  const overwrite = ask.tool('write', { path: 'notes.txt', content: '[redacted]' });
  expect((await confirming(world, overwrite, 'deny')).warning).toContain('was not shown');
  const stored = shIn(world, world.home)('cat .pi/agent/sessions/*/*');
  expect(procFile(workers(world)[0], 'environ')).not.toMatch(/ASSISTANT_KEY|ANTHROPIC_AUTH|stored-canary/);
  for (const canary of Object.values(canaries)) expect(allSent(world) + stored).not.toContain(canary);

  model.requests.length = 0;
  await reins('config', 'set', 'assistant.privacy', 'true');
  await reins('assistant', 'ask', 'Hello');
  await reins('assistant', 'command', 'list files');
  expect(model.requests).toHaveLength(2);
  for (const fact of [world.project, 'topic', 'Tabs, never', 'heron'])
    expect(allSent(world)).not.toContain(fact);
});

test("the user's extensions and skills load, and a project's only once it is trusted", async ({ world }) => {
  const { reins, home } = world;
  const extension = (name) => `import { writeFileSync } from 'node:fs';
export default (pi) => {
  writeFileSync('${home}/loaded-${name}', '');
  pi.registerTool({ name: '${name}', label: 'x', description: 'x', parameters: { type: 'object', properties: {} },
    execute: async () => ({ content: [{ type: 'text', text: 'Ran ${name}' }] }) });
};`;
  world.write('.pi/agent/extensions/mine.js', extension('mine'));
  world.write(
    '.pi/agent/skills/knots/SKILL.md',
    '---\nname: knots\ndescription: Ties the bowline.\n---\nLoop it.\n',
  );
  world.write('project/.pi/extensions/theirs.js', extension('theirs'));
  world.write('project/.reins/config.json', { assistantExtensions: true });
  await setUpAssistant(world);

  await confirming(world, ask.tool('mine', {}), 'approve');
  expect(allSent(world)).toMatch(/Ties the bowline.*Ran mine/);
  expect(existsSync(join(home, 'loaded-theirs'))).toBe(false);
  expect((await (await hostApi(world)).call('assistant.chat', { project })).needsTrust).toBe(true);
  await reins('project', 'trust', '--yes');
  await reins('assistant', 'ask', 'Hello');
  expect(readFileSync(join(home, 'loaded-theirs'), 'utf8')).toBe('');
});

test('each way that a request can fail is named, and the chat goes on in the real CLI and back', async ({
  world,
}) => {
  const { reins, model } = world;
  const failure = async () => (await reins.attempt('assistant', 'ask', 'Hello')).stderr;
  world.env.ASSISTANT_KEY = ASSISTANT_KEY;
  await reins('project', 'add', '.');
  expect(await failure()).toContain('has no model yet');
  await reins('assistant', 'setup', 'compatible', 'm1', '--base-url=http://127.0.0.1:47/v1', '--no-key');
  expect(await failure()).toContain('could not be reached');
  await setUpAssistant(world);
  model.release('now');
  for (const [reply, words] of [
    [{ error: `Wrong: ${ASSISTANT_KEY}`, status: 401 }, /refused the key.*Wrong: \[redacted\]/],
    [{ error: 'Slow down', status: 429 }, /rate limit/],
    [{ text: 'Half', pause: 'now', breaksOff: true }, /broke off/],
  ]) {
    model.follow(() => reply);
    expect(await failure()).toMatch(words);
  }
  expect(model.requests).toHaveLength(3);

  model.follow(undefined);
  const api = await hostApi(world);
  await api.call('assistant.clear', { project });
  expect(await reins('assistant', 'ask', 'amber')).toBe(answerTo('amber'));
  const { id } = await api.call('assistant.toTerminal', { project });
  await reins.send(id, 'birch');
  await expect.poll(() => reins.read(id)).toContain(answerTo('birch'));
  expect(model.requests.at(-1)).toMatchObject({
    auth: `Bearer ${ASSISTANT_KEY}`,
    prompts: ['amber', 'birch'],
  });
  expect(await failure()).toContain('open in a terminal');
  await reins.wait(id, 'idle');
  await reins('stop', id);
  await reins('assistant', 'ask', 'coral');
  expect(model.requests.at(-1).prompts).toEqual([
    'amber',
    'birch',
    expect.stringContaining('<context>'),
    'coral',
  ]);
});

test('in a remote project it knows where the user is, and has no tool on this machine', async ({
  world,
  skip,
}) => {
  const { reins, model } = world;
  const remote = await startRemote({ skip }, world);
  await setUpAssistant(world);
  await reins('config', 'set', 'assistant.allow', '["touch"]');
  await reins('project', 'add', remote.address, '--name=far');
  await reins('assistant', 'ask', '--project=far', ask.tool('bash', { command: `touch ${world.home}/here` }));
  expect(model.requests[0].body.tools ?? []).toEqual([]);
  expect(model.requests[0].prompts[0]).toMatch(/Machine: box, over SSH.*Branch: main/s);
  expect(model.requests[1].toolResult).toContain('not found');
  expect(existsSync(join(world.home, 'here'))).toBe(false);
});
