import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { runScript } from '../../src/main/machines/machine.ts';
import { WRITE_FILE } from '../../src/main/machines/remote-scripts.ts';
import { readBranch } from '../../src/main/projects/git-branch.ts';
import { openMachines } from '../support/machines.ts';
import { LOGIN_SHELLS } from '../support/remote-user.ts';
import { startRemote } from '../support/sshd.ts';
import { test } from '../support/vitest.ts';

const AWKWARD = `a 'b' "c" \\d !e $f \`g\` größe\n`;
const REPORT = `printf '%s\\0' "$(pwd -P; echo .)" "$GIVEN" "\${HOME-none}" "$@"; cat`;

async function expectExactCalls(machine, root) {
  const cwd = join(root, AWKWARD);
  await machine.writeFile(join(cwd, 'file'), '');
  const word = fc
    .array(
      fc.oneof(fc.constantFrom(...AWKWARD, '\r', '\x01', '\x7f', '*', '-'), fc.string({ unit: 'binary' })),
    )
    .map((parts) => parts.join('').replaceAll('\0', ''));
  const report = (value, args) => Buffer.from(`${[`${cwd}\n.`, value, 'none', ...args].join('\0')}\0`);
  const options = (value) => ({ cwd, env: { GIVEN: value, PATH: '/usr/bin:/bin' } });
  await fc.assert(
    fc.asyncProperty(fc.array(word), word, fc.uint8Array(), async (args, value, input) => {
      const printed = await runScript(machine, REPORT, args, { ...options(value), input });
      expect(printed).toEqual(Buffer.concat([report(value, args), input]));
    }),
    { seed: 5, numRuns: 20 },
  );
  const stream = await machine.start(['sh', '-c', REPORT, 'sh', AWKWARD], options(AWKWARD));
  stream.stdin.end('later');
  expect(`${await buffer(stream.stdout)}`).toBe(`${report(AWKWARD, [AWKWARD])}later`);
  expect(await stream.ended).toEqual({ code: 0, stderr: '' });
}

test.for(LOGIN_SHELLS)(
  'a noisy %s changes no argument, and its PATH is read',
  async (shell, { world, skip }) => {
    const remote = await startRemote({ skip }, world, { shell, noisy: true });
    const machine = await (await openMachines(world)).reach(remote.host);
    await expectExactCalls(machine, remote.project);
    await machine.login.settled();
    expect((await machine.run(['node', '-v'])).code).not.toBe(0);
    expect((await machine.findProgram('node', machine.login.env.PATH)).path).toBe(
      '/home/tools/node/bin/node',
    );
    expect([machine.home, machine.platform]).toEqual([remote.home, 'linux']);
  },
);

test.for(['local', 'remote'])('the %s machine keeps the contract', async (kind, { world, skip }) => {
  const remote = kind === 'remote' ? await startRemote({ skip }, world) : undefined;
  const machine = await (await openMachines(world)).reach(remote?.host ?? null);
  const root = (remote ?? world).project;
  const sh = async (script, ...args) => `${await runScript(machine, script, args, { cwd: root })}`.trim();
  await expectExactCalls(machine, root);

  const bytes = randomBytes(3_000_000);
  const file = join(root, 'new/deep/file');
  await machine.writeFile(file, bytes);
  // What a cut link leaves of an upload.
  await expect(
    runScript(machine, WRITE_FILE, [file, '10', '600', 'id'], { input: 'short' }),
  ).rejects.toThrow();
  expect((await machine.readFile(file, bytes.length)).equals(bytes)).toBe(true);
  expect(await sh('stat -c %a new new/deep new/deep/file; ls -A new/deep')).toBe('700\n700\n600\nfile');
  await sh('mkfifo pipe; ln -s new/deep folder; ln -s folder/file one; ln -s one two; ln -s nowhere broken');
  for (const name of ['new/deep/file', 'pipe', 'new'])
    await expect(machine.readFile(join(root, name), 10)).rejects.toThrow(/plain file of at most 10/);
  expect(await machine.readFile(join(root, 'two/below'), 10)).toBeUndefined();
  expect(
    await Promise.all(['folder', 'two', 'broken'].map((name) => machine.resolve(join(root, name)))),
  ).toEqual([{ path: join(root, 'new/deep'), isFolder: true }, { path: file, isFolder: false }, undefined]);
  expect((await machine.listFolders(root)).sort()).toEqual(['.git', AWKWARD, 'folder', 'new']);
  expect(await readBranch(machine, join(root, 'new/deep'))).toBe('main');

  // Input that is never read must not be taken for the next command.
  const failed = await machine.run(['sh', '-c', 'echo out; echo why >&2; exit 255'], { input: bytes });
  expect(failed).toEqual({ code: 255, stdout: Buffer.from('out\n'), stderr: 'why\n' });
  expect((await machine.run(['no-such-program'])).code).toBe(127);
  expect((await machine.run(['true'], { cwd: join(root, 'broken') })).code).toBe(127);
  await expect(machine.run(['yes'], { maxBytes: 1000 })).rejects.toThrow(/more than 1000 bytes/);

  const sleeper = ['sh', '-c', 'sleep 600.5; :'];
  const sleepers = () => sh('ps ax | grep -c "[s]leep 600[.]5" || :');
  await expect(machine.run(sleeper, { timeoutMs: 200 })).rejects.toMatchObject({ code: 'timeout' });
  (await machine.start(sleeper)).kill();
  await expect.poll(sleepers).toBe('0');

  const numbers = Array.from({ length: 15 }, (_, number) => String(number));
  const streamed = numbers.map(async (number) => text((await machine.start(['printf', number])).stdout));
  const ran = numbers.map((number) => sh('echo $1', number));
  expect(await Promise.all([...streamed, ...ran])).toEqual([...numbers, ...numbers]);
  if (remote) expect(remote.logins()).toBe(1);
});
