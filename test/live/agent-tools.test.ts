import { expect } from 'vitest';
import { hostApi } from '../integration/fake-agent/control.ts';
import { inTwoHours, passLimits, subscribe } from '../support/limits.ts';
import { answerTo, ask } from '../support/mock-model/script.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { finished, launch, requestFor, requestsFor } from './agents.ts';

test('claude starts codex and reads its result, codex asks the user, and both meet a usage limit', async ({
  world,
}) => {
  const { reins } = world;
  subscribe(world);
  world.env.TZ = 'Asia/Kathmandu';
  const resultOf = (prompt) =>
    until(
      `the result of ${prompt}`,
      () => requestsFor(world, prompt).find((each) => each.toolResult)?.toolResult,
    );
  const start = ask.mcp('start_session', { harness: 'codex', title: 'Review', prompt: 'amber' });
  const parent = await launch(world, 'claude', '--prompt', start);
  const child = /[0-9a-f]{12}/.exec(await resultOf(start))[0];
  const { prompt } = await requestFor(world, '> amber');
  expect(prompt).toContain(`another agent (Claude Code, session ${parent})`);
  const wait = ask.mcp('wait_for_session', { id: child });
  await reins.send(parent, wait);
  expect(await resultOf(wait)).toContain(answerTo(prompt));
  expect(await reins.session(child)).toMatchObject({ harness: 'codex', parentId: parent, policy: 'ask' });

  const api = await hostApi(world);
  const question = ask.mcp('ask_user', { question: 'Which tree?' });
  await reins.send(child, question);
  await reins.wait(child, 'needs-you');
  const [{ id }] = (await api.call('inbox.list', { view: 'waiting' })).items;
  await api.call('inbox.answer', { id, answer: { action: 'reply', text: 'birch' } });
  expect(await resultOf(question)).toContain('The user answered: birch');

  const resetsAt = inTwoHours();
  const limitOf = async (session) => (await reins.session(session)).limit;
  await reins('config', 'set', 'continueAfterLimit', 'true');
  await Promise.all(
    [
      [parent, "You've hit your limit · resets 3am (UTC)", 'cli'],
      [child, '■ You’ve hit your usage limit. Try again at 3:00 AM.', 'reins'],
    ].map(async ([session, talk, continuation]) => {
      await reins.send(session, ask.say(talk));
      await finished(world, session, talk);
      await reins.send(session, ask.limit(resetsAt));
      await reins.wait(session, 'limited');
      await expect.poll(() => limitOf(session)).toEqual({ resetsAt, continuation });
    }),
  );

  await reins('quit');
  passLimits(world);
  await reins.wait(child, 'idle');
  expect(requestsFor(world, 'Continue where you left off').map(({ cli }) => cli)).toEqual(['codex']);
  expect(requestsFor(world, 'They answered')).toEqual([]);
});
