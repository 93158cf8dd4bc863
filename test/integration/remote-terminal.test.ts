import { readFileSync } from 'node:fs';
import { hiddenModes } from '../../src/shared/terminal/internals.ts';
import { test } from '../support/vitest.ts';
import { killHard } from './fake-agent/index.ts';
import { remoteHost } from './fake-agent/remote.ts';

const ST = '\x1b\\';
const SHIFT_ENTER = '\x1b[13;2u';
const numbered = (count, word = 'row') =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}`).join('\n');

/** A program that records its input, and prints whatever is written to the FIFO `say`. */
async function startRecorder(host, expect) {
  const { remote } = host;
  remote.write('record', 'mkfifo say; stty raw -echo opost; cat 0<>say & echo recording; exec cat >input');
  const id = await host.launch('shell');
  await host.becomes(id, { state: 'idle' });
  await host.call('sessions.send', { id, text: 'cd; exec sh record' });
  await host.shows(id, 'recording');
  let read = 0;
  return {
    id,
    say(text) {
      remote.write('text', text);
      remote.sh('cat text >say');
    },
    /** The input since the last call. It keeps its order, so all else has arrived before the mark. */
    async received(view) {
      await view.type('#');
      const fresh = () => readFileSync(remote.local('input'), 'utf8').slice(read);
      await expect.poll(fresh, { interval: 20 }).toMatch(/#$/);
      const text = fresh();
      read += text.length;
      return text.slice(0, -1);
    },
  };
}

test('tmux is not noticed: keys, replies, modes and scrollback are those of a local terminal', async ({
  world,
  skip,
  expect,
}) => {
  const config = 'set -g status on\nrun-shell "touch ~/config-was-read"\n';
  const host = await remoteHost({ skip, expect }, world, {
    before: (remote) => remote.write('.tmux.conf', config),
  });
  const { remote } = host;
  const { id, say, received } = await startRecorder(host, expect);
  let view = await host.view(id);

  const keys = `\x02d\x1b${SHIFT_ENTER}\r\x1b[<0;3;4M\x00é;'"\\\x1b[200~${'漢 paste\n'.repeat(8000)}\x1b[201~`;
  await view.type(keys);
  expect(await received(view)).toBe(keys);

  // The first three are tmux's to answer, and the others the mirror's.
  const sharedQueries = `\x1b]11;?${ST}\x1b[3;7H\x1b[6n\x1b[c`;
  const sharedReplies = String.raw`^\x1b\]11;rgb:13(13)?/14(14)?/17(17)?\x1b\\\x1b\[3;7R\x1b\[\?1;2[;\d]*c`;
  say(`${sharedQueries}\x1b[>5u\x1b[?u\x1b]7501;?${ST}asked`);
  await host.shows(id, 'asked');
  expect(await received(view)).toMatch(
    new RegExp(String.raw`${sharedReplies}\x1b\[\?5u\x1b\]7501;\?\x1b\\$`),
  );
  say('\x1b[?u\x1b[5novertaken');
  await host.shows(id, 'overtaken');
  expect(await received(view)).toBe('\x1b[0n');

  const link = `\x1b]8;;https://example.com/${ST}a link\x1b]8;;${ST}`;
  const long = 'wide 漢字 '.repeat(20).trim();
  const text = `${numbered(100)}\n${long}\na link\nlast`;
  remote.proxy.cut();
  await host.becomes(id, {
    state: 'disconnected',
    detail: expect.stringContaining('Not connected to box. What you type now is not sent.'),
  });
  await view.type('typed in vain');
  say(
    `\x1b[?u${sharedQueries}\x1b[H\x1b[2J\x1b[3J\x1b[?2004h\x1b[?1002;1006h${text.replace('a link', link)}`,
  );
  remote.proxy.restore();
  await host.shows(id, 'last');
  expect(await received(view)).toMatch(new RegExp(`${sharedReplies}$`));

  const isWhole = async (expected) => {
    await expect
      .poll(() => view.terminal.modes)
      .toMatchObject({ bracketedPasteMode: true, mouseTrackingMode: 'drag' });
    await expect.poll(() => view.text().trimEnd()).toBe(expected);
    expect(view.terminal.buffer.active.type).toBe('normal');
    expect(hiddenModes(view.terminal).kittyFlags).toBe(5);
    expect(await received(view)).toBe('');
  };
  await isWhole(text);

  await killHard((await world.reins.status()).pid);
  await host.restart();
  view = await host.view(id);
  await isWhole(text);

  // With the keeper goes the mirror, which is then drawn from tmux's screen and the log's modes.
  const loseKeeper = async () => {
    const keepers = async () => (await host.call('host.status', {})).keeperPids;
    const [old] = await keepers();
    await killHard(old);
    await expect.poll(async () => (await keepers()).filter((each) => each !== old)).toHaveLength(1);
    view = await host.view(id);
  };
  await loseKeeper();
  await isWhole(text);

  // So is a gap that the log no longer holds.
  remote.proxy.cut();
  await host.becomes(id, { state: 'disconnected' });
  const flood = numbered(60_000, 'x'.repeat(70));
  say(`\n${flood}\nover`);
  remote.proxy.restore();
  await host.shows(id, 'over');
  const kept = (await host.read(id, true)).trimEnd();
  expect([`${flood}\nover`.endsWith(kept), kept.split('\n').length > 9000]).toEqual([true, true]);
  await isWhole(kept);

  // A full-screen program's screen lies over the rest, with modes of its own.
  say('\x1b[?1049h\x1b[>1u\x1b[2;5H\x1b[31mfull\x1b[m');
  await host.shows(id, 'full');
  await loseKeeper();
  await expect.poll(() => view.terminal.buffer.active.type).toBe('alternate');
  const { active } = view.terminal.buffer;
  await expect
    .poll(() => [active.cursorX, active.cursorY, active.getLine(1).getCell(4).getFgColor()])
    .toEqual([8, 1, 1]);
  expect(hiddenModes(view.terminal).kittyFlags).toBe(1);
  say('\x1b[<u\x1b[?1049l');
  await host.shows(id, 'over');
  await isWhole(kept);

  await view.resize({ cols: 100, rows: 30 });
  const { pid: program } = await host.session(id);
  await expect.poll(() => remote.sh('stty size </proc/$1/fd/0', String(program))).toBe('30 100');

  expect(remote.sh('ls')).not.toContain('config-was-read');
  const shell = await host.launch('shell');
  await host.becomes(shell, { state: 'idle' });
  await host.call('sessions.send', { id: shell, text: 'tmux new -s mine' });
  await host.shows(shell, '[mine]');
  expect(remote.sh('tmux ls -F "#S"')).toBe('mine');

  // As the manual has it.
  const byHand = await host.launch('shell');
  await host.becomes(byHand, { state: 'idle' });
  await host.call('sessions.send', {
    id: byHand,
    text: `tmux -L reins-$(ls ~/.local/state/reins) attach -t reins:${id}`,
  });
  await host.shows(byHand, '60000');
});

test('a flooding pane stalls no other, keeps a bounded log, and ends on its true last screen', async ({
  world,
  skip,
  expect,
}) => {
  const host = await remoteHost({ skip, expect }, world);
  const [loud, quiet] = await Promise.all([host.launch('shell'), host.launch('shell')]);
  for (const id of [loud, quiet]) await host.becomes(id, { state: 'idle' });
  const view = await host.view(loud);
  await view.type(`seq -f '%.0f ${'x'.repeat(60)}' 1000000000\r`);
  const reached = async () => Number(/^(\d+) x/m.exec(await host.read(loud))?.[1] ?? 0);
  await expect.poll(reached).toBeGreaterThan(200_000);

  await host.call('sessions.send', { id: quiet, text: 'expr 4000 + 2' });
  await host.shows(quiet, '4002');
  const kilobytes = host.remote.sh('du -sk .local/state/reins 2>/dev/null | cut -f1');
  expect(Number(kilobytes)).toBeLessThan(13 * 1024);

  await view.type('\x03');
  await host.becomes(loud, { state: 'idle' });
  await view.type('expr 5000 + 3\r');
  await host.shows(loud, '5003');
  await expect.poll(view.text).toContain('5003');
  // The answer may have come in a last picture of the flood, a moment before the scrollback.
  await expect
    .poll(async () => (await host.read(loud, true)).match(/^\d+(?= x{60}$)/gm).map(Number))
    .toSatisfy((rows) => rows.length > 9000 && rows.every((row, at) => row === rows[0] + at));
});
