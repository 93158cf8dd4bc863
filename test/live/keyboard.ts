import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hostApi } from '../integration/fake-agent/index.ts';
import { openApprovals } from '../support/inbox.ts';
import { ask } from '../support/mock-model/script.ts';
import { until } from '../support/until.ts';
import { requestFor, requestsFor } from './agents.ts';

export const configure = ({ dataFolder }, settings) =>
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify(settings));

/** Types into a session's terminal as its user would. */
export async function press(world, id, data) {
  const api = await hostApi(world);
  await api.call('terminal.attach', { id, view: 1 });
  await api.call('terminal.input', { view: 1, data });
  await api.call('terminal.detach', { view: 1 });
}

/** A CLI may report a dialog before it takes keys for it, so the key is pressed until the dialog has gone. */
export function answerDialog(world, id, key) {
  return until('the dialog to close', async () => {
    await press(world, id, key);
    return (await world.reins.attempt('wait', id, '--for', 'idle,working', '--timeout', '5')).code === 0;
  });
}

/** A shell command must wait for the user, with its question shown, and Esc must leave the session idle. */
export async function rejectCommand(world, id, command) {
  const { reins } = world;
  await reins.send(id, ask.shell(command));
  await expect
    .poll(() => reins.session(id))
    .toMatchObject({ state: 'needs-you', detail: expect.stringContaining(command) });
  await answerDialog(world, id, '\x1b');
  await reins.wait(id, 'idle');
}

/** Has the agent ask for a command, answers with `reins answer`, and gives what the model is told of it. */
export async function answerFromInbox(world, id, command, ...answer) {
  await world.reins.send(id, ask.shell(command));
  const [item] = await openApprovals(world);
  expect(item.content.text).toBe(command);
  await world.reins('answer', item.id, ...answer);
  const told = await until('the result', () => requestsFor(world, command).at(-1).toolResult);
  await world.reins.wait(id, 'idle');
  return told;
}

/** Each of these means something else to some CLI. `@file` also names a file that it would offer to complete. */
export async function sendAwkwardPrompts(world, id) {
  world.write('project/file-with-a-longer-name', '');
  for (const prompt of ['doctor', '-x', '@file', '/etc is full', 'exit', '!ls', 'C:\\']) {
    await world.reins.send(id, prompt);
    expect((await requestFor(world, prompt)).prompt.replace(/^(Task: |\\)/, '').trim()).toBe(prompt);
    await world.reins.wait(id, 'idle');
  }
}
