import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mergedFile } from '@reins/harness-sdk';
import { expect, onTestFinished, test } from 'vitest';
import { LocalMachine } from '../../machines/local-machine.ts';
import { SessionFolder } from '../../sessions/session-folder.ts';
import { writeStaged } from '../local-site.ts';
import { planLaunch } from '../plan.ts';
import { resolveStaging } from '../stage.ts';

function scratch() {
  const home = mkdtempSync(join(tmpdir(), 'stage-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const folder = new SessionFolder(home, 'session');
  const start = async (contribution, userEnv = {}) => {
    const plan = planLaunch(
      { label: 'Toy', provider: { base: () => contribution } },
      { conversation: { kind: 'new', id: 'id' }, policy: 'unrestricted' },
      { cwd: home, dataFolder: home, folder: folder.launch('launch'), userEnv: { HOME: home, ...userEnv } },
    );
    writeStaged(await resolveStaging(plan, new LocalMachine(process.env)));
    return plan;
  };
  return { home, folder, start };
}

test('a login that the CLI saves in an overlay outlives the launch, but replaces no newer one', async () => {
  const { home, folder, start } = scratch();
  const own = (name) => join(home, '.toy', name);
  mkdirSync(own(''));
  for (const name of ['renewed', 'contested', 'untouched', 'unlisted']) writeFileSync(own(name), 'old');
  const keep = ['first', 'renewed', 'contested', 'untouched', 'absent'];
  const plan = await start({ overlays: { toy: { of: { env: 'TOY', inHome: '.toy' }, merge: {}, keep } } });
  const [overlay] = Object.keys(plan.overlays);
  for (const name of ['first', 'renewed', 'contested', 'unlisted']) {
    writeFileSync(join(overlay, 'saving'), 'new');
    renameSync(join(overlay, 'saving'), join(overlay, name));
  }
  utimesSync(own('contested'), new Date(), new Date(Date.now() + 60_000));

  folder.release('launch');

  const names = ['first', 'renewed', 'contested', 'untouched', 'unlisted'];
  expect(names.map((name) => readFileSync(own(name), 'utf8'))).toEqual(['new', 'new', 'old', 'old', 'old']);
});

test("a merged file keeps what the user's own holds", async () => {
  const { home, start } = scratch();
  writeFileSync(join(home, 'own.jsonc'), '{ "plugin": ["theirs"], /* a comment */ }');
  const contribution = { env: { TOY: mergedFile('toy.json', { plugin: ['ours'] }) } };
  const pluginsWith = async (env) =>
    JSON.parse(readFileSync((await start(contribution, env)).env.TOY, 'utf8')).plugin;
  expect([await pluginsWith({}), await pluginsWith({ TOY: 'own.jsonc' })]).toEqual([
    ['ours'],
    ['theirs', 'ours'],
  ]);
});
