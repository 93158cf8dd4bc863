import { setTimeout as sleep } from 'node:timers/promises';
import { fakeAgent, useOnlyFakeAgent } from '../../integration/fake-agent/control.ts';
import { writeChecks } from '../../support/checks.ts';
import { percentile, repeat, timed } from '../rig/measure.ts';
import { scrollFrames, timeUntil } from '../rig/painted.ts';
import { hostOf } from '../rig/run.ts';
import { openApp } from '../rig/window.ts';

const ROUNDS = 9;
const REST_MS = 50;
const FILES = 1000;
const FINDINGS = 10_000;

export const checks = {
  name: 'checks',
  about: "an edit until the agent has its finding, against the checker's own time; and 10,000 findings",
  async run({ newWorld, report }) {
    const world = await newWorld();
    useOnlyFakeAgent(world);
    writeChecks(world.project);
    for (let index = 0; index < FILES; index++)
      world.write(`project/src/${index % 30}/${index}.txt`, 'fine\n');
    const window = await openApp(world);
    const { launch, rpc } = await hostOf(world);
    await world.reins('project', 'trust', '--yes');
    const agent = fakeAgent(world, await launch('claude'));
    await agent.behave('hold');
    await rpc.call('sessions.send', { id: agent.id, text: 'work' });
    const median = async (run) => percentile(await repeat(ROUNDS, REST_MS, run), 0.5);

    /** Gives the time of the hook after an edit, which must have brought the finding. */
    function edit(name, text) {
      world.write(`project/${name}`, text);
      return timed(async () => {
        if (!(await agent.review('PostToolUse'))) throw new Error('The agent was not told.');
      });
    }
    const word = (index) => `BAD ${'x'.repeat(index)}\n`;

    // Both include the request to the stand-in CLI.
    const inNew = await median((index) => edit('new.txt', word(index)));
    const own = await median(() => timed(() => agent.shell('./lint new.txt')));
    report('An edit → its finding, beyond the checker', { value: inNew - own, limit: 50 });
    report('The same in an older file, first time in a project', {
      value: (await edit('src/0/0.txt', word(0))) - own,
    });
    const inOld = await median((index) => edit('src/0/0.txt', word(index + 1)));
    report('The same in an older file, again', { value: inOld - own, limit: 50 });

    const lines = Array.from(
      { length: FINDINGS },
      (_, index) => `BAD ${index.toString(36).replace(/\d/g, 'é$&')}\n`,
    );
    const many = await edit('many.txt', lines.join(''));
    report('10,000 findings, beyond the checker', {
      value: many - (await timed(() => agent.shell('./lint many.txt >/dev/null'))),
    });
    await window.evaluate(`document.querySelector('.session-row').click()`);
    await sleep(500);
    const open = () => window.evaluate(`document.querySelector('[aria-label="Toggle checks"]').click()`);
    report('Open a panel of 10,000 findings', {
      value: await timeUntil(window, '.finding', open),
      limit: 300,
    });
    await sleep(500);
    const frames = await scrollFrames(window, '.findings');
    report('A frame while scrolling them, p95', { value: percentile(frames, 0.95), floor: 17 });
  },
};
