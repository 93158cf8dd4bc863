import { expect } from 'vitest';
import { checksOf, writeChecks } from '../support/checks.ts';
import { ask } from '../support/mock-model/script.ts';
import { startRemote } from '../support/sshd.ts';
import { test } from '../support/vitest.ts';
import { FIRST_COMMIT } from '../support/worktrees.ts';
import { requestsFor } from './agents.ts';

test('checks, goals and schedules work on a host, and a sandbox there is refused', async ({
  world,
  skip,
}) => {
  const { reins, model } = world;
  const remote = await startRemote({ skip }, world);
  writeChecks(remote.local('project'), { checkMode: 'block' });
  remote.sh(`set -e; cd project; echo 'BAD old' >old.txt; ${FIRST_COMMIT}`);
  await reins('project', 'add', remote.address, '--name=p');
  await reins('project', 'trust', 'p', '--yes');
  expect((await reins.attempt('run', 'pi', '--project=p', '--sandbox')).stderr).toContain(
    'there is no sandbox',
  );

  const steps = [
    { shell: 'echo BAD >>old.txt' },
    { text: 'Done.' },
    { shell: 'echo "BAD old" >old.txt' },
    { text: 'Done.' },
    { shell: 'touch made' },
  ];
  model.follow(() => steps.shift());
  const id = await reins.run('pi', '--project=p', '--policy=unrestricted');
  expect(await reins('goal', 'start', id, 'Make it', '--verify=ls made', '--wait')).toContain(
    'Completed, 2 turns',
  );
  expect(model.requests[1].toolResult).toMatch(/1 finding:.*old.txt:2 \(lint: word\)/s);
  expect(JSON.stringify(model.requests[2].body)).toContain('Fix these before you finish');
  expect(await checksOf(world, id)).toMatchObject({ open: [], fixedInAll: 1 });
  expect(await reins.attempt('checks', 'scan', '--project=p', 'old.txt')).toMatchObject({ code: 1 });

  const prompt = ask.say('All is well.');
  const schedule = await reins(
    'schedule',
    'add',
    'pi',
    '--project=p',
    '--cron=0 0 29 2 *',
    `--prompt=${prompt}`,
    '--worktree',
  );
  await reins('schedule', 'run', schedule);
  await expect.poll(() => reins('schedule', 'runs', schedule)).toMatch(/finished.*All is well/);
  expect(requestsFor(world, prompt)).toHaveLength(1);
});
