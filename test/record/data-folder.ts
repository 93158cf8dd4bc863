// Usage: node test/record/data-folder.ts. Has the built Reins write the data folder that later releases must open.
import { cpSync, existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { fakeAgent, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { addCheckedProject } from '../support/checks.ts';
import { ROOT } from '../support/paths.ts';
import { until } from '../support/until.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { createWorld } from '../support/world.ts';

/** Sockets, locks and what is built again. */
const PASSING = /^(run|host\.|fake-|history\.db)/;
const target = join(ROOT, 'test/fixtures/data', manifest.version);
if (existsSync(target)) throw new Error(`${target} exists, and a release's fixture never changes.`);

const world = await createWorld({ parent: tmpdir() });
const { reins, dataFolder } = world;
useOnlyFakeAgent(world);
await addCheckedProject(world, { checkMode: 'observe' });
shIn(world, world.project)(FIRST_COMMIT);
await reins('config', 'set', 'shortcuts.inbox', 'Ctrl+Alt+I');
world.write('kit/skills/knots/SKILL.md', '---\nname: knots\ndescription: Ties knots.\n---\nLoop it.\n');
await reins('pack', 'add', join(world.home, 'kit'));
await reins('schedule', 'add', 'claude', '--cron=@yearly', '--prompt=Yearly task');

const agent = fakeAgent(world, await reins.run('claude', '--policy=plan'));
await agent.behave('hold');
await reins.send(agent.id, 'First task');
world.write('project/notes.txt', 'BAD\n');
await agent.review('Stop');
await agent.finish();
await reins.wait(agent.id, 'idle');
await reins.send(agent.id, 'Second task');
await reins.send(agent.id, 'Queued task');

await reins.wait(await reins.run('claude', '--worktree=side', '--prompt=Side task'), 'idle');
const shell = await reins.run('shell');
await reins.send(shell, "PS1='$ '; clear; seq 1000");
await until('the output', async () => (await reins.read(shell)).includes('999'));
await reins('quit', '--stop-all');

cpSync(dataFolder, target, { recursive: true, filter: (path) => !PASSING.test(relative(dataFolder, path)) });
await world.dispose();
