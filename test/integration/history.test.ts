import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  FORMATS,
  jsonLines,
  transcriptText,
  turn,
  writeBelow,
  writeConversation,
} from '../support/transcripts.ts';
import { test } from '../support/vitest.ts';

const save = ({ home, project }, harness, id, turns, rest = {}) =>
  writeConversation(home, harness, { id, cwd: project, turns, ...rest });
const idsOf = (json) =>
  JSON.parse(json)
    .map(({ id }) => id)
    .sort();

test('damaged transcripts are named and hide nothing', async ({ world }) => {
  const { home, reins } = world;
  save(world, 'gemini', 'healthy', [turn('needle')]);
  save(world, 'pi', 'future', [turn('needle')], { version: 99 });
  const cut = save(world, 'codex', 'truncated', [turn('needle'), turn('lost')]);
  truncateSync(cut, readFileSync(cut, 'utf8').indexOf('lost'));
  const more = (prompt) => transcriptText('claude', { turns: [turn(prompt)] });
  appendFileSync(
    save(world, 'claude', 'garbled', [turn('first')]),
    `{"type":"us\0\0\xff\n[1]\n${more('needle')}`,
  );
  const huge = save(world, 'claude', 'huge', [turn('first')]);
  // One line of 200 MB, which takes no room on the disk.
  truncateSync(huge, 200_000_000);
  appendFileSync(huge, `\n${more('needle')}`);
  writeBelow(home, '.local/share/opencode/opencode.db', 'not a database '.repeat(100));
  writeBelow(home, '.codex/sessions/2026/01/02/rollout-broken.jsonl.zst', 'not compressed');
  execFileSync('mkfifo', [join(home, '.claude/projects/-project/pipe.jsonl')]);

  const { stdout, stderr, code } = await reins.attempt('history', 'needle', '--json');
  expect([code, idsOf(stdout)]).toEqual([0, ['future', 'garbled', 'healthy', 'huge', 'truncated']]);
  expect(stderr).toMatch(/garbled.jsonl: Skipped 2 damaged/);
  expect(stderr).toMatch(/huge.jsonl: Skipped 1 damaged or oversized/);
  expect(stderr).toMatch(/^Pi: .*unknown format version 99/m);
  expect(stderr).toMatch(/^OpenCode: .*not a database/im);
  expect(stderr).toMatch(/^Codex: .*rollout-broken/m);
});

test('the index is private, made on demand, kept up to date and rebuilt when it is damaged', async ({
  world,
}) => {
  const { reins } = world;
  const elsewhere = join(world.home, 'elsewhere');
  appendFileSync(join(world.home, '.profile'), `export CLAUDE_CONFIG_DIR='${elsewhere}/.claude'\n`);
  const hostile = 'red \x1b[31malert\x1b]52;c;ZWNobw==\x07 \x9b2J\u202e';
  const conversation = {
    id: 'one',
    cwd: world.project,
    turns: [turn(hostile, { model: hostile, command: hostile })],
  };
  const path = writeConversation(elsewhere, 'claude', conversation);
  const index = join(world.dataFolder, 'history.db');
  await reins('ls');
  expect(existsSync(index)).toBe(false);

  for (const args of [
    ['history', 'alert'],
    ['history', 'show', 'one', '--json'],
    ['history', 'brief', 'one'],
    ['usage', '--by', 'model'],
  ]) {
    const output = await reins(...args);
    expect(output).toContain('red alert');
    expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e|\\u001b/u);
  }
  for (const file of [index, `${index}-wal`]) expect(statSync(file).mode & 0o777).toBe(0o600);

  appendFileSync(path, jsonLines(FORMATS.claude.turn(turn('appended'), conversation)));
  expect(idsOf(await reins('history', 'appended', '--json'))).toEqual(['one']);

  await reins('quit');
  await world.killEverything();
  for (const file of [index, `${index}-wal`]) writeFileSync(file, 'damage '.repeat(1000));
  expect(JSON.parse(await reins('usage', 'one', '--json'))).toMatchObject({
    tokens: { output: 40 },
    cost: null,
  });
});

test('a conversation that cannot be continued is refused with the cause, and no project is left behind', async ({
  world,
}) => {
  const { reins, home } = world;
  const refusal = async (...args) => (await reins.attempt('history', ...args)).stderr;
  save(world, 'pi', 'moved', [turn('a')], { cwd: join(home, 'gone') });
  expect(await refusal('resume', 'moved')).toContain('gone does not exist');

  mkdirSync(join(home, 'bin'));
  const outsider = spawn(process.execPath, [world.write('bin/pi', 'setInterval(() => {}, 1000)')], {
    cwd: world.project,
    env: world.env,
  });
  await once(outsider, 'spawn');
  save(world, 'pi', 'busy', [turn('a', { at: Date.now() + 5000 })]);
  expect(await refusal('resume', 'busy')).toContain(`(process ${outsider.pid}) and may have it open`);

  const brief = world.write('brief.md', 'rm -r .');
  expect(await refusal('hand-off', 'busy', 'shell', '--brief-file', brief)).toContain('cannot take a brief');
  writeFileSync(brief, 'x'.repeat(200_000));
  expect(await refusal('hand-off', 'busy', 'codex', '--brief-file', brief)).toContain('longer than');
  expect(await reins('project', 'ls', '--json')).toBe('[]');
});
