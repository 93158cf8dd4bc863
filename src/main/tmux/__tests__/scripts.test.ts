import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { PALETTES } from '../../../shared/terminal/palettes.ts';
import { plan, requestsFor, TARGET } from '../../harness/__tests__/launches.ts';
import { HARNESS_REGISTRATIONS } from '../../harness/registry.ts';
import { commandScript, startScript, writeFileText } from '../scripts.ts';

const REMOTE = { host: 'box', folder: TARGET.folder, tmux: '/bin/tmux', server: 'reins-0', window: 'w' };
const SIZE = { cols: 80, rows: 24 };

test('a file of any bytes is written as it is', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'scripts-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "it's");
  const awkward = fc
    .string({ unit: fc.constantFrom(..."-%\\'\n\r\0 s7c$`漢") })
    .map((value) => Buffer.from(value));
  await fc.assert(
    fc.property(
      fc.oneof(
        fc.uint8Array().map((value) => Buffer.from(value)),
        awkward,
      ),
      (content) => {
        execFileSync('/bin/sh', { input: writeFileText(path, content) });
        expect(readFileSync(path)).toEqual(content);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test('the script that starts a launch on a host matches its golden file', async () => {
  const staged = { folders: ['/data'], files: { '/launch/a': '100% "é"\n' }, links: { '/launch/b': '/c d' } };
  const request = { argv: ['/bin/toy', "it's\n"], cwd: TARGET.cwd, env: { KEY: 'k' }, size: SIZE, staged };
  const packs = [{ path: '/launch/packs/kit/run', content: Buffer.from([0, 255]), isProgram: true }];
  const script = startScript(REMOTE, request, packs, PALETTES.dark);
  await expect(
    script.replace(/# All that is done.*"\$@"\n(?=' >'\/launch\/pane.sh')/s, '…'),
  ).toMatchFileSnapshot('start.golden');
});

const remoteHarnesses = HARNESS_REGISTRATIONS.filter(({ supportedScopes }) =>
  supportedScopes.includes('remote'),
);

test.for(remoteHarnesses.map((harness) => [harness.id, harness]))(
  'the commands that %s runs on a host match their golden file',
  async ([id, harness]) => {
    const requests = requestsFor(harness);
    const blocks = [`profile ${harness.defaultProfile}`, 'prompt', 'auth', 'resume', 'fork']
      .filter((name) => requests[name])
      .map((name) => {
        const { args, env } = plan(harness, requests[name]);
        return `## ${name}\n${commandScript({ argv: [`/bin/${id}`, ...args], cwd: TARGET.cwd, env }).split('\n')[1]}\n`;
      });
    await expect(blocks.join('\n')).toMatchFileSnapshot(`../../harness/${id}/__tests__/remote.golden`);
  },
);
