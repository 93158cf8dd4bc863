import { expect } from 'vitest';
import { HARNESS_REGISTRATIONS } from '../../src/main/harness/registry.ts';
import { hiddenModes } from '../../src/shared/terminal/internals.ts';
import { hostApi } from '../integration/fake-agent/control.ts';
import { openView } from '../integration/fake-agent/remote.ts';
import { cases } from '../support/breadth.ts';
import { answerTo, ask, TOOL_FINISHED } from '../support/mock-model/script.ts';
import { startRemote } from '../support/sshd.ts';
import { test } from '../support/vitest.ts';
import { finished, requestFor, requestsFor, resume, say } from './agents.ts';
import { answerFromInbox, configure, rejectCommand } from './keyboard.ts';

/** The shell's remote tests need no real CLI, and are with the integration tests. */
const REMOTE_CLIS = HARNESS_REGISTRATIONS.filter(
  ({ command, supportedScopes }) => typeof command === 'string' && supportedScopes.includes('remote'),
).map(({ id }) => id);

test.for(
  cases(
    ['claude'],
    REMOTE_CLIS.filter((cli) => cli !== 'claude'),
  ),
)('%s works on a host through a cut, and resumes after a reboot', async (cli, { world, skip }) => {
  const { reins, model } = world;
  const remote = await startRemote({ skip }, world);
  configure(world, { harnesses: { gemini: { options: { overlay: true } } } });
  await reins('project', 'add', remote.address, '--name', 'far');
  const first = ask.hold('remote', 'amber');
  const id = await reins.run(cli, '--project=far', `--prompt=${first}`);
  await reins.wait(id, 'working');
  await requestFor(world, first);

  remote.proxy.cut();
  await reins.wait(id, 'disconnected');
  model.release('remote');
  remote.proxy.restore();
  await finished(world, id, answerTo('amber'));
  const { nativeId, host, limitedDetection, toolsProblem } = await reins.session(id);
  expect([nativeId, host, limitedDetection, toolsProblem]).toEqual([expect.any(String), 'box', null, null]);

  await remote.reboot();
  await reins.wait(id, 'exited');
  // Pids start again, and Copilot asks before it resumes if the one in its old lock is in use.
  remote.sh('rm -f .copilot/session-state/*/inuse.*');
  await resume(world, id);
  expect(await say(world, id, 'coral')).toEqual([first, 'coral']);
  expect(requestsFor(world, first)).toHaveLength(1);
  expect(await reins.session(id)).toMatchObject({ nativeId });

  await reins.send(id, ask.mcp('set_title', { title: 'From afar' }));
  await finished(world, id, TOOL_FINISHED);
  expect((await reins.session(id)).title).toBe('From afar');
  await rejectCommand(world, id, 'touch marker');
  expect(remote.sh('ls project')).toBe('');

  if (HARNESS_REGISTRATIONS.find((each) => each.id === cli).reply?.approval) {
    await answerFromInbox(world, id, 'touch approved && echo "done" >approved', 'approve');
    const told = await answerFromInbox(world, id, 'touch denied', 'deny', 'Use the other folder');
    expect(told).toContain('The user denied this: Use the other folder');
    expect(remote.sh('ls project; cat project/approved').split(/\s+/, 2)).toEqual(['approved', 'done']);
  }

  // What the window sends for Shift+Enter adds a line, and submits nothing.
  const view = await openView(await hostApi(world), id);
  await view.type('upper');
  await expect.poll(view.text).toContain('upper');
  await view.type(hiddenModes(view.terminal).kittyFlags ? '\x1b[13;2u' : '\x1b\r');
  await view.type('lower');
  await expect.poll(view.text).toMatch(/upper.*\n.*lower/);
  expect(requestsFor(world, 'upper')).toEqual([]);
});
