import { appendFileSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { Mirror } from '../../src/main/history/mirror.ts';
import { openMachines } from '../support/machines.ts';
import { startRemote } from '../support/sshd.ts';
import { HARNESSES, transcriptText, turn, writeConversation } from '../support/transcripts.ts';
import { test } from '../support/vitest.ts';

test("a host's conversations are listed apart from this machine's, and only new bytes travel", async ({
  world,
  skip,
}) => {
  const remote = await startRemote({ skip }, world);
  const { reins } = world;
  // Both machines have this folder.
  const cwd = '/usr';
  const save = (home, harness, id, ...turns) => writeConversation(home, harness, { id, cwd, turns });
  const there = remote.local(remote.home);
  const search = async (...args) =>
    JSON.parse(await reins('history', ...args, '--json'))
      .map(({ host, id }) => `${host}:${id}`)
      .sort();

  for (const harness of HARNESSES) save(there, harness, `${harness}-far`, turn(`größe ${harness}`));
  const long = save(there, 'claude', 'twin', turn('faraway', { output: 'x'.repeat(5_000_000) }));
  save(world.home, 'claude', 'twin', turn('nearby'));
  remote.write('.keep', '');
  await reins('project', 'add', `box:${cwd}`, '--name', 'far');
  await reins('project', 'add', cwd, '--name', 'near');

  expect(await search('größe', '--project', 'far')).toEqual(
    HARNESSES.map((each) => `box:${each}-far`).sort(),
  );
  expect(await search('--project', 'near')).toEqual(['null:twin']);
  expect((await reins.attempt('history', 'show', 'twin')).stderr).toContain('fits several conversations');
  expect(await reins('history', 'show', 'twin', '--host', 'box')).toMatch(/claude in box:\/usr.*faraway/s);
  const usage = JSON.parse(await reins('usage', '--by', 'project', '--days', '365', '--json'));
  expect(usage.map(({ project }) => project).sort()).toEqual(['far', 'near']);

  const byHand = remote.write('bin/pi', '#!/bin/sh\nsleep 600', 0o755);
  remote.sh('"$1" --session pi-far >/dev/null 2>&1 &', byHand);
  expect((await reins.attempt('history', 'resume', 'pi-far')).stderr).toContain('Pi has it open in process');

  const before = remote.proxy.bytes();
  appendFileSync(long, transcriptText('claude', { turns: [turn('afterwards')] }));
  save(there, 'opencode', 'newer', turn('afterwards'));
  remote.sh('rm -r .pi/agent/sessions');
  expect(await search('afterwards')).toEqual(['box:newer', 'box:twin']);
  expect(await search('--harness', 'pi')).toEqual([]);
  expect(remote.proxy.bytes() - before).toBeLessThan(300_000);

  const copies = () => globSync(join(world.dataFolder, 'remote-history/**/*.jsonl'));
  expect(new Set(copies().map((path) => statSync(path).mode & 0o777))).toEqual(new Set([0o600]));
  await reins('remote', 'disconnect', 'box');
  expect(await reins.attempt('history', 'faraway')).toMatchObject({
    stdout: expect.stringContaining('box:usr'),
    stderr: expect.stringContaining('box is not connected'),
  });
  expect(remote.logins()).toBe(1);

  await reins('project', 'rm', 'far');
  expect(await search()).toEqual(['null:twin']);
  expect(copies()).toEqual([]);
});

test('a copy equals its transcript after any appends, rewrites and removals', async ({ world }) => {
  const { local } = await openMachines(world);
  const adapter = { source: { kind: 'lines', patterns: ['*.jsonl'] } };
  const name = `a 'größe' *.jsonl`;
  const [original, copy] = [join(world.project, name), join(world.dataFolder, 'copy')];
  const read = (path) => statSync(path, { throwIfNoEntry: false }) && readFileSync(path, 'latin1');
  let serial = 0;
  const change = fc.tuple(
    fc.constantFrom(appendFileSync, appendFileSync, writeFileSync, (path) => rmSync(path, { force: true })),
    fc.integer({ min: 1, max: 3000 }),
  );
  await fc.assert(
    fc.asyncProperty(change, async ([apply, length]) => {
      apply(original, Buffer.alloc(length, `${serial++}\n\xff`, 'latin1'));
      await new Mirror(local, world.project, copy).update(adapter, () => {});
      expect(read(join(copy, name))).toBe(read(original));
    }),
    { seed: 3, numRuns: 40, endOnFailure: true },
  );
});
