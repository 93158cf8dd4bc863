import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { checksOf, writeChecks } from '../support/checks.ts';
import { ask } from '../support/mock-model/script.ts';
import { startOrdinaryHost } from '../support/ordinary-user.ts';
import { requires } from '../support/requires.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { approveUntil, converse, requestsFor, resume, say } from './agents.ts';

test('Claude Code works in a sandbox with a limited network, with its hooks, tools, children and verifier', async ({
  world,
  skip,
}) => {
  requires({ skip }, 'bwrap', 'socat');
  const { reins, home, model } = world;
  writeChecks(world.project);
  startOrdinaryHost(world);
  await reins('project', 'trust', '--yes');
  await reins('config', 'set', 'sandbox.domains', JSON.stringify([new URL(model.url).host]));
  const outside = await reins.run('claude', '--policy=plan');
  const id = await converse(world, 'claude', 'it\'s "quoted" $HOME', '--limit-network');
  const resultOf = async (prompt) => {
    await reins.wait(id, 'idle');
    await reins.send(id, prompt);
    return approveUntil(world, () => requestsFor(world, prompt).find(({ toolResult }) => toolResult));
  };

  const request = await resultOf(ask.shell('echo BAD >a.txt; touch ~/outside; true'));
  expect(request.toolResult).toContain('Read-only file system');
  expect(JSON.stringify(request.body)).toContain('a.txt:1 (lint: word)');
  expect((await checksOf(world, id)).open).toHaveLength(1);

  expect((await resultOf(ask.mcp('message_session', { id: outside, text: 'Hello' }))).toolResult).toContain(
    'You are in a sandbox',
  );
  await resultOf(ask.mcp('start_session', { harness: 'claude', prompt: 'Help', title: 'Child' }));
  const child = await until('the child', async () =>
    (await reins.ls()).find(({ parentId }) => parentId === id),
  );
  expect(child.sandbox).toBe('limited-network');

  await reins('stop', id);
  await resume(world, id);
  expect(await say(world, id, 'again')).toContain('it\'s "quoted" $HOME');
  for (const way of [
    ['fork', id],
    ['hand-off', id, 'pi', `--brief-file=${world.write('brief', 'Go on')}`],
  ]) {
    const next = await reins('history', ...way);
    expect((await reins.session(next)).sandbox).toBe('limited-network');
    await reins('stop', next);
  }
  const goal = await reins.attempt(
    'goal',
    'start',
    id,
    'Try',
    '--verify=touch ~/outside',
    '--turns=1',
    '--wait',
  );
  expect(goal).toMatchObject({ code: 5, stdout: expect.stringContaining('Read-only file system') });
  expect(existsSync(join(home, 'outside'))).toBe(false);
});
