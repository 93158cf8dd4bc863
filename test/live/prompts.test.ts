import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { cases } from '../support/breadth.ts';
import { answerTo, ask, numberedLine } from '../support/mock-model/script.ts';
import { test } from '../support/vitest.ts';
import { converse, finished, launch, requestFor, requestsFor, say } from './agents.ts';

/** To one CLI or the other: a subcommand, a flag, a slash command and a shell escape. */
const AWKWARD = ['doctor', '-x', '/etc is full', '/clear', '!ls'];

const HUNDRED_LINES = Array.from({ length: 100 }, (_, i) => `step ${i + 1} of the plan`).join('\n');

describe.for(cases(['claude'], ['codex']))('%s', (cli) => {
  test('an awkward first prompt reaches the model as text', async ({ world }) => {
    for (const prompt of AWKWARD) {
      const id = await launch(world, cli, `--prompt=${prompt}`);
      expect((await requestFor(world, prompt)).prompts).toHaveLength(1);
      await world.reins('stop', id);
    }
  });

  test('an awkward follow-up reaches the model as text', async ({ world }) => {
    const id = await launch(world, cli);
    for (const [index, prompt] of AWKWARD.entries()) {
      await world.reins.send(id, prompt);
      expect((await requestFor(world, prompt)).prompts).toHaveLength(index + 1);
      await world.reins.wait(id, 'idle');
    }
  });

  test('a first prompt of 64 KB arrives byte for byte', async ({ world }) => {
    const line = (i) => `${i} 'single' "double" $(touch expanded) \`id\` \\ 漢字と한글 !!`;
    const prompt = Array.from({ length: 1100 }, (_, i) => line(i)).join('\n');
    expect(Buffer.byteLength(prompt)).toBeGreaterThan(64 * 1024);

    await launch(world, cli, '--prompt-file', world.write('prompt.txt', prompt));

    expect((await requestFor(world, line(0))).prompt).toBe(prompt);
    expect(existsSync(join(world.project, 'expanded'))).toBe(false);
  });

  test('reins read --all holds every line of a 500-line answer, once', async ({ world }) => {
    const id = await launch(world, cli, '--prompt', ask.lines(500));
    await finished(world, id, numberedLine(500));

    const lines = (await world.reins.read(id, '--all')).match(/line-\d+/g);

    expect(lines).toEqual(Array.from({ length: 500 }, (_, i) => numberedLine(i + 1)));
    expect(await world.reins.read(id)).not.toContain(numberedLine(1));
  });

  test('100 lines sent to an idle agent are one prompt', async ({ world }) => {
    const id = await converse(world, cli, 'hello there');

    await world.reins.send(id, HUNDRED_LINES);

    await requestFor(world, HUNDRED_LINES);
    expect(await say(world, id, 'and then')).toEqual([
      'hello there',
      expect.stringContaining(HUNDRED_LINES),
      'and then',
    ]);
  });

  test('100 lines sent to a busy agent wait for the end of its turn, and are one prompt', async ({
    world,
  }) => {
    const { reins, model } = world;
    const first = ask.hold('turn', 'slow');
    const id = await launch(world, cli, '--prompt', first);
    await requestFor(world, first);

    const { stdout, stderr } = await reins.attempt('send', id, HUNDRED_LINES);

    expect(stdout + stderr).toMatch(/queued/i);
    model.release('turn');
    const { body } = await requestFor(world, HUNDRED_LINES);
    expect(JSON.stringify(body), 'the turn was not cut short').toContain(answerTo('slow'));
    expect(await say(world, id, 'and then')).toEqual([
      first,
      expect.stringContaining(HUNDRED_LINES),
      'and then',
    ]);
  });

  test('nothing is typed into a permission dialog', async ({ world }) => {
    const { reins } = world;
    const id = await launch(world, cli, '--prompt', ask.shell('touch approved'));
    await reins.wait(id, 'needs-you');

    const { stdout, stderr } = await reins.attempt('send', id, HUNDRED_LINES);

    expect(stdout + stderr).toMatch(/queued/i);
    // Enter would have approved the command, and ended the wait for the user.
    expect(await reins.attempt('wait', id, '--for', 'working,idle', '--timeout', '2')).toMatchObject({
      code: 1,
    });
    expect(await reins.read(id)).not.toMatch(/of the plan|Pasted/);
    expect(existsSync(join(world.project, 'approved'))).toBe(false);
    expect(requestsFor(world, 'of the plan')).toEqual([]);
  });
});

test('codex: the sparkles in a new, empty input box are not taken for a draft', async ({ world }) => {
  const id = await launch(world, 'codex');
  await expect.poll(() => world.reins.read(id)).toMatch(/^›.*[\u2801-\u28ff]/m);

  expect(await world.reins.attempt('send', id, 'hello there')).toMatchObject({ code: 0, stderr: '' });

  await requestFor(world, 'hello there');
});
