import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fakeAgent, useOnlyFakeAgent } from '../../integration/fake-agent/control.ts';
import { FIRST_COMMIT, shIn } from '../../support/worktrees.ts';
import { percentile, repeat, timed } from '../rig/measure.ts';
import { scrollFrames, timeUntil } from '../rig/painted.ts';
import { hostOf } from '../rig/run.ts';
import { openApp } from '../rig/window.ts';

const FILES = 50_000;
const CHANGED = 1000;
const DIFF_LINES = 20_000;
const ROUNDS = 7;
const LIMIT_MS = 300;
/** Git reads the content of a file that was written in the same second as its index. */
const REST_MS = 1100;

const nameOf = (index) => `src/p${index % 50}/m${Math.floor(index / 50) % 50}/file${index}.ts`;
const code = (count, word) =>
  Array.from(
    { length: count },
    (_, line) => `export const ${word}${line} = compute("${word}", ${line}); // a note\n`,
  ).join('');

export const changes = {
  name: 'changes',
  about: 'checkpoints, a long list of changes and a long diff, in a repository of 50,000 files',
  once: true,
  async run({ newWorld, report }) {
    const world = await newWorld();
    useOnlyFakeAgent(world);
    const sh = shIn(world, world.project);
    const at = (name) => join(world.project, name);
    for (let index = 0; index < FILES; index++) {
      mkdirSync(dirname(at(nameOf(index))), { recursive: true });
      writeFileSync(at(nameOf(index)), code(20, `n${index}_`));
    }
    writeFileSync(at('very-long.ts'), code(DIFF_LINES / 2, 'old'));
    sh(`git config gc.auto 0; ${FIRST_COMMIT}; sleep 1; git status; sync`);
    const window = await openApp(world);
    const { launch, rpc } = await hostOf(world);
    const list = (scope) => rpc.call('changes.list', { id, scope });
    const median = async (run) => percentile(await repeat(ROUNDS, REST_MS, run), 0.5);
    const edit = (count) => {
      for (let index = 0; index < count; index++) appendFileSync(at(nameOf(index * 37)), '// more\n');
    };

    let id;
    const first = await timed(async () => {
      id = await launch('claude');
      await list('turn');
    });
    report("A project's first checkpoint, 50,000 files", { value: first });
    // Before any turn, a list is a checkpoint and nothing else.
    const floor = await median(() => timed(() => sh('git status')));
    report('A checkpoint, nothing changed, against git status', {
      value: await median(() => timed(() => list('turn'))),
      floor,
      ratioLimit: 2,
    });
    const value = await median(() => edit(10) ?? timed(() => list('turn')));
    report('A checkpoint, 10 files changed, against git status', { value, floor, ratioLimit: 2 });

    const agent = fakeAgent(world, id);
    await agent.behave('hold');
    await rpc.call('sessions.send', { id, text: 'go on' });
    edit(CHANGED - 1);
    writeFileSync(at('very-long.ts'), code(DIFF_LINES / 2, 'new'));
    await agent.finish();
    await rpc.call('sessions.wait', { id, states: ['idle'] });
    await window.evaluate(`document.querySelector('.session-row').click()`);
    await sleep(3 * REST_MS);

    const click = (selector) => () => window.evaluate(`document.querySelector('${selector}').click()`);
    const open = () => timeUntil(window, '.file-row', click('[aria-label="Toggle changes"]'));
    const close = () => sleep(300).then(click('[aria-label="Close changes"]'));
    report('List 1,000 changed files, first time', { value: await open().finally(close), limit: LIMIT_MS });
    report('List 1,000 changed files, again', {
      value: await sleep(REST_MS).then(() => median(() => open().finally(close))),
      limit: LIMIT_MS,
    });
    report('List them against the base branch, first time', { value: await timed(() => list('base')) });
    report('List them against the base branch, again', {
      value: await median(() => timed(() => list('base'))),
    });

    await open();
    await click('.file-row[aria-expanded]')();
    await sleep(REST_MS);
    const opened = await timeUntil(
      window,
      '[aria-label="very-long.ts"] .diff-line',
      click('.file-row[data-status]'),
    );
    report('Open a 20,000-line diff', { value: opened, limit: LIMIT_MS });
    await sleep(REST_MS);
    report('A frame while scrolling it, p95', {
      value: percentile(await scrollFrames(window, '.diff'), 0.95),
      floor: 17,
    });
  },
};
