import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { reinsDriver } from '../support/reins.ts';
import { test } from '../support/vitest.ts';
import { say } from './agents.ts';

const PROMPT = ask.shell('echo aubergine');

/** One turn with a tool call, outside Reins. An entry with `stdin` takes the prompt there. */
const HEADLESS = {
  claude: { args: ['--allowedTools=Bash', '-p', PROMPT] },
  codex: { args: ['exec', PROMPT] },
  opencode: { args: ['run'], stdin: PROMPT },
  pi: { args: ['-p', PROMPT] },
  gemini: { args: ['--approval-mode=yolo', '-p', PROMPT] },
  copilot: { args: ['--yolo', '-p', PROMPT] },
};

async function runOutside({ project, env }, cli) {
  const { args, stdin = '' } = HEADLESS[cli];
  const child = spawn(cli, args, { cwd: project, env });
  child.stdin.end(stdin);
  const [[code], ...output] = await Promise.all([
    once(child, 'exit'),
    text(child.stdout),
    text(child.stderr),
  ]);
  expect(code, `${cli}: ${output}`).toBe(0);
}

/** Requests for a title are not among these, and no CLI writes them into its transcript as calls. */
function reported({ model }, cli) {
  const usages = model.requests.filter((request) => request.cli === cli).map(({ usage }) => usage);
  const sum = (kind) => usages.reduce((total, usage) => total + (usage[kind] ?? 0), 0);
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  };
}

test('conversations begun outside Reins are found, forked and resumed, and tokens equal what the model reported', {
  timeout: 240_000,
}, async ({ world }) => {
  const { reins } = world;
  const clis = Object.keys(HEADLESS);
  await Promise.all(clis.map((cli) => runOutside(world, cli)));

  const { stdout, stderr } = await reins.attempt('history', 'aubergine', '--json');
  expect(stderr).toBe('');
  const found = JSON.parse(stdout);
  expect(found.map(({ harness }) => harness).sort()).toEqual([...clis].sort());
  for (const { id, harness, cwd } of found) {
    const { messages } = JSON.parse(await reins('history', 'show', id, '--json'));
    expect({ harness, cwd, messages }).toMatchObject({
      cwd: world.project,
      messages: [
        { role: 'user', text: PROMPT },
        { role: 'tool', text: expect.stringContaining('echo aubergine') },
        { role: 'assistant', text: TOOL_FINISHED },
      ],
    });
  }

  const idOf = (cli) => found.find(({ harness }) => harness === cli).id;
  const [fork, resumed] = [
    await reins('history', 'fork', idOf('claude'), '--yes'),
    await reins('history', 'resume', idOf('codex'), '--yes'),
  ];
  for (const session of [fork, resumed]) {
    await reins.wait(session, 'idle');
    expect(await say(world, session, `again ${session}`)).toEqual([PROMPT, `again ${session}`]);
  }
  expect(await reins('history', 'resume', idOf('codex'))).toBe(resumed);

  // To a second Reins, the sessions of the first are processes like any other.
  const other = reinsDriver(world.project, { ...world.env, REINS_HOME: join(world.dataFolder, 'other') });
  for (const session of [fork, resumed]) {
    const { nativeId } = await reins.session(session);
    expect((await other.attempt('history', 'resume', nativeId)).stderr).toMatch(/has it open in process \d+/);
  }

  const totals = async () =>
    Object.fromEntries(
      JSON.parse(await reins('usage', '--by', 'harness', '--json')).map(({ harness, tokens }) => [
        harness,
        tokens,
      ]),
    );
  await expect.poll(totals).toEqual(Object.fromEntries(clis.map((cli) => [cli, reported(world, cli)])));
  for (const cli of clis) expect(reported(world, cli).output).toBeGreaterThan(0);
});
