import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { EXIT_FILE, SAVED_TERMINAL_FILE } from '../../src/main/keeper/protocol.ts';
import { MAX_UNACKED_LENGTH } from '../../src/main/keeper/viewers.ts';
import { test } from '../support/keeper.ts';

const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `${from + index}`);
/** The keeper holds a little more scrollback than a view has room for. */
const kept = (text) => lines(text).slice(-10_000).join('\n');
const lines = (text) => text.trimEnd().split('\n');
/** Numbered lines with a sequence in each, so that every one of them has to be parsed. */
const drawn = (count) => `seq ${count} | sed 's/$/\x1b[1C/'`;

test('a program that exits right after a burst loses none of it', async ({ keeper }) => {
  for (let round = 0; round < 30; round++) {
    const count = 3000 + round * 997;
    const terminal = await keeper.run(`seq ${count}; printf ${'é'.repeat(40)}; exit 3`);
    expect(await terminal.exit).toMatchObject({ exitCode: 3, signal: null });
    expect(lines(terminal.saved().allText).slice(-2001)).toEqual([
      ...numbers(count - 1999, count),
      'é'.repeat(40),
    ]);
    expect(JSON.parse(terminal.file(EXIT_FILE)).exitCode).toBe(3);
  }
  expect(keeper.log).toBe('');
});

test.runIf(process.platform === 'linux')(
  'a program that writes and exits before the keeper reads anything loses none of it',
  async ({ keeper }) => {
    const terminal = await keeper.run('until [ -e go ]; do sleep 0.02; done; exec seq 1500');
    keeper.child.kill('SIGSTOP');
    // Threads stop one by one, and one of them would reap the program.
    const threads = `/proc/${keeper.child.pid}/task`;
    const isStopped = (thread) => readFileSync(`${threads}/${thread}/stat`, 'utf8').includes(') T');
    await expect.poll(() => readdirSync(threads).every(isStopped)).toBe(true);
    writeFileSync(join(terminal.folder, 'go'), '');
    await expect.poll(() => readFileSync(`/proc/${terminal.pid}/stat`, 'utf8')).toContain('(seq) Z');
    keeper.child.kill('SIGCONT');
    await terminal.exit;
    expect(lines(terminal.saved().allText)).toEqual(numbers(1, 1500));
  },
);

test('programs that exit while their output is held back lose none of it', async ({ keeper }) => {
  for (const terminal of await Promise.all(Array.from({ length: 8 }, () => keeper.run(drawn(40_000))))) {
    await terminal.exit;
    expect(lines(terminal.saved().allText).slice(-10_000)).toEqual(numbers(30_001, 40_000));
  }
});

test('an exit is reported although a background process still holds the terminal', async ({ keeper }) => {
  const terminal = await keeper.run(`trap '' HUP; sleep 60 & echo $! > pid; seq 2000; kill -TERM $$`);
  expect(await terminal.exit).toMatchObject({ signal: 15 });
  process.kill(Number(terminal.file('pid')));
  expect(lines(terminal.saved().allText)).toEqual(numbers(1, 2000));
});

test('a frozen view does not hold the program back, and catches up when it thaws', async ({ keeper }) => {
  const terminal = await keeper.run(`read go; ${drawn(200_000)}; echo finished; read end`);
  const frozen = await keeper.view(terminal.id, { frozen: true });
  const lively = await keeper.view(terminal.id);
  await terminal.type('\r');
  await terminal.shows('finished');
  const received = frozen.frames.reduce((length, frame) => length + frame.data.length, 0);
  expect(received).toBeLessThan(2 * MAX_UNACKED_LENGTH);

  frozen.thaw();
  const all = await terminal.read(true);
  expect(lines(all).slice(-10_001)).toEqual([...numbers(190_001, 200_000), 'finished']);
  await expect.poll(() => [frozen, lively].every((view) => kept(view.text()) === kept(all))).toBe(true);
  expect(frozen.frames.map(({ seq }) => `${seq}`)).toEqual(numbers(1, frozen.frames.length));
});

test('a view ends up exact after a flood of plain lines', async ({ keeper }) => {
  const terminal = await keeper.run(`read go; printf '\\033[31m'; seq 2000000; echo finished; read end`);
  const view = await keeper.view(terminal.id);
  await terminal.type('\r');
  const expected = [...numbers(1_990_001, 2_000_000), 'finished'].join('\n');
  await expect.poll(() => view.text().endsWith(expected)).toBe(true);
  expect(view.terminal.buffer.active.getLine(0).getCell(0).getFgColor()).toBe(1);
});

test('a view that does without the scrollback still has the right screen after a resize', async ({
  keeper,
}) => {
  const terminal = await keeper.run('seq 5000; read end');
  await terminal.shows('5000');
  const view = await keeper.view(terminal.id, { scrollback: false });
  expect([view.text(), view.frames[0].partial]).toEqual([numbers(4978, 5000).join('\n'), true]);
  await keeper.rpc.call('resize', { id: terminal.id, size: { cols: 80, rows: 40 } });
  await expect.poll(view.text).toBe(numbers(4962, 5000).join('\n'));
  expect((await keeper.view(terminal.id)).text()).toBe(numbers(1, 5000).join('\n'));
});

test('a view that is behind when the program ends still gets the last state', async ({ keeper }) => {
  const terminal = await keeper.run(`read go; ${drawn(100_000)}`);
  const view = await keeper.view(terminal.id, { frozen: true });
  await terminal.type('\r');
  await terminal.exit;
  expect(kept(view.text())).toBe(kept(terminal.saved().allText));
});

test('a resize reaches the program, and views in its place in the stream', async ({ keeper }) => {
  const terminal = await keeper.run(`printf '%0100d\\n' 1; read go; stty size; read end`);
  const view = await keeper.view(terminal.id);
  await terminal.shows('1');
  await keeper.rpc.call('resize', { id: terminal.id, size: { cols: 40, rows: 10 } });
  await terminal.type('\r');
  await terminal.shows('10 40');
  expect([view.terminal.cols, view.terminal.rows]).toEqual([40, 10]);
  await expect.poll(async () => view.text() === (await terminal.read(true))).toBe(true);
});

test('a killed keeper leaves a recent screen, also under continuous output', async ({ keeper }) => {
  const terminal = await keeper.run('seq 1 999999999');
  const lastSaved = () => Number(lines(terminal.saved().screenText).at(-2));
  await expect.poll(lastSaved).toBeGreaterThan(0);
  const shown = Number(lines(await terminal.read()).at(-2));
  await expect.poll(lastSaved).toBeGreaterThan(shown);
  keeper.child.kill('SIGKILL');
  await keeper.exited;
  expect(lastSaved()).toBeGreaterThan(shown);
  expect(statSync(join(terminal.folder, SAVED_TERMINAL_FILE)).mode & 0o777).toBe(0o600);
});

test('the saved terminal gets all of the scrollback once a flood is over', async ({ keeper }) => {
  const terminal = await keeper.run('seq 300000; echo finished; read end');
  await terminal.shows('finished');
  const all = await terminal.read(true);
  expect(lines(all).slice(-10_001)).toEqual([...numbers(290_001, 300_000), 'finished']);
  await expect.poll(() => terminal.saved().allText === all).toBe(true);
});

test('a keeper that is told to end saves every screen first', async ({ keeper }) => {
  const terminal = await keeper.run('echo last words; read end');
  await terminal.shows('last words');
  keeper.child.kill('SIGTERM');
  await keeper.exited;
  expect(terminal.saved().screenText).toBe('last words');
  expect(existsSync(keeper.socketPath)).toBe(false);
});

test('revived text goes into the scrollback, with none of its modes', async ({ keeper }) => {
  const old = await keeper.run(
    `seq 30; printf '\\033[?1049h\\033[?2004h\\033[?1003h\\033[Hold dialog\\033[31m'`,
  );
  await old.exit;
  const reviveFrom = join(old.folder, SAVED_TERMINAL_FILE);
  for (const size of [
    { cols: 60, rows: 50 },
    { cols: 100, rows: 5 },
  ]) {
    const terminal = await keeper.run('echo new; read end', { reviveFrom, size });
    await terminal.shows('new');
    expect(await terminal.read()).toBe('new');
    expect(lines(await terminal.read(true))).toEqual([...numbers(1, 30), 'old dialog', 'new']);
    const { modes } = (await keeper.view(terminal.id)).terminal;
    expect(modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none' });
  }
});

test('a damaged saved terminal does not stop a launch', async ({ keeper }) => {
  const reviveFrom = join(keeper.root, 'damaged');
  writeFileSync(reviveFrom, 'not gzip');
  await (await keeper.run('echo started; read end', { reviveFrom })).shows('started');
});

test('random bytes, endless sequences and a failing disk harm no other terminal', async ({ keeper }) => {
  const calm = await keeper.run('cat');
  const scripts = [
    'stty -echo; head -c 50000000 /dev/urandom',
    `printf '\\033]0;'; head -c 20000000 /dev/zero | tr '\\0' x`,
    `for final in S T L M b I Z @ P X; do printf 'x\\033[2147483647%s' $final; done`,
  ];
  for (const script of scripts) {
    const terminal = await keeper.run(`${script}; printf '\\030\\033csurvived'`);
    await terminal.exit;
    expect(terminal.saved().screenText).toContain('survived');
  }
  const unsaved = await keeper.run('read go; echo unsaved');
  rmSync(join(unsaved.folder, SAVED_TERMINAL_FILE), { force: true });
  mkdirSync(join(unsaved.folder, SAVED_TERMINAL_FILE));
  await unsaved.type('\r');
  expect(await unsaved.exit).toMatchObject({ exitCode: 0 });
  expect(keeper.log).toContain('EISDIR');

  await calm.type('still here\r');
  await calm.shows('still here\nstill here');
});

test('a large paste arrives whole at a program that is slow to read it', async ({ keeper }) => {
  const text = numbers(1, 200_000).join('é\n');
  const length = Buffer.byteLength(text);
  const terminal = await keeper.run(`stty raw -echo; echo ready; sleep 0.3; head -c ${length} > pasted`);
  await terminal.shows('ready');
  await terminal.type(text);
  await terminal.exit;
  expect(terminal.file('pasted') === text).toBe(true);
});
