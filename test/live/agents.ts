import { expect } from 'vitest';
import { answerTo } from '../support/mock-model/script.ts';
import { AS_ORDINARY_USER } from '../support/ordinary-user.ts';
import { LIVE_CLIS } from '../support/paths.ts';
import { until } from '../support/until.ts';

export const CLIS = ['claude', 'codex'];

/** Launches a session in the world's project, and gives its id. */
export async function launch({ reins, project }, cli, ...flags) {
  await reins('project', 'add', project);
  return reins.run(cli, ...flags);
}

/** The requests whose last prompt holds `text`. Claude wraps a long paste in tags, so they need not be equal. */
export const requestsFor = ({ model }, text) => model.requests.filter(({ prompt }) => prompt.includes(text));

export const requestFor = (world, text) =>
  until(`the model to be sent "${text.slice(0, 60)}"`, () => requestsFor(world, text).at(-1));

/** Waits until `text` is on the session's screen and the agent is idle. */
export async function finished({ reins }, id, text) {
  await expect.poll(() => reins.read(id)).toContain(text);
  await reins.wait(id, 'idle');
}

/** Launches a session with a first prompt, and gives its id once that is answered. */
export async function converse(world, cli, prompt, ...flags) {
  const id = await launch(world, cli, `--prompt=${prompt}`, ...flags);
  await finished(world, id, answerTo(prompt));
  return id;
}

/** Has a whole turn, and gives every prompt of the conversation as the model saw it. */
export async function say(world, id, prompt) {
  await world.reins.send(id, prompt);
  const { prompts } = await requestFor(world, prompt);
  await finished(world, id, answerTo(prompt));
  return prompts;
}

export async function resume({ reins }, id, ...flags) {
  await reins('resume', id, ...flags);
  await reins.wait(id, 'idle');
}

/** Gemini treats root's files specially. */
export function asOrdinaryUser(world) {
  const run = `exec ${AS_ORDINARY_USER.join(' ')} '${LIVE_CLIS}/gemini' "$@"`;
  world.write('bin/gemini', `#!/bin/sh\n${run}\n`, 0o755);
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
  world.write('.profile', `export PATH='${world.env.PATH}'\n`);
}

/** Approves whatever is asked in the inbox until `look` gives something, and gives that. */
export const approveUntil = ({ reins }, look) =>
  until('the agent to get that far', async () => {
    for (const { id, content } of await reins.inbox())
      if (content.kind === 'approval') await reins('answer', id, 'approve');
    return look();
  });
