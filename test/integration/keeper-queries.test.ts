import { expect } from 'vitest';
import { PALETTES } from '../../src/shared/terminal/palettes.ts';
import { test } from '../support/keeper.ts';

const ST = '\x1b\\';
const EXCHANGES = [
  [`\x1b]11;?${ST}`, `\x1b]11;rgb:1313/1414/1717${ST}`],
  ['\x1b[3;7H\x1b[6n', '\x1b[3;7R'],
  ['\x1b]10;?\x07', `\x1b]10;rgb:dcdc/dede/e3e3${ST}`],
  ['\x1b]12;#ff0000\x07\x1b]12;?\x07', `\x1b]12;rgb:ffff/0000/0000${ST}`],
  ['\x1b]4;1;?;67;?\x07', `\x1b]4;1;rgb:f2f2/7b7b/7b7b${ST}\x1b]4;67;rgb:5f5f/8787/afaf${ST}`],
  ['\x1b[5n', '\x1b[0n'],
  ['\x1b[?2004h\x1b[?2004$p', '\x1b[?2004;1$y'],
  ['\x1b[?2031h\x1b[?2031$p', '\x1b[?2031;1$y'],
  [`\x1bP$qr${ST}`, `\x1bP1$r1;24r${ST}`],
  ['\x1b[>0q', `\x1bP>|xterm.js(VERSION)${ST}`],
  ['\x1b[>5u\x1b[?u', '\x1b[?5u'],
  ['\x1b[?996n', '\x1b[?997;1n'],
  ['\x1b[18t', '\x1b[8;24;80t'],
  [`\x1b[?1004h\x1b]7501;?${ST}`, `\x1b]7501;?${ST}`],
  ['\x1b[>c', '\x1b[>0;276;0c'],
  ['\x1b[c', '\x1b[?1;2c'],
];
const REPLIES = EXCHANGES.map(([, reply]) => reply).join('');

/** Asks everything after one key, and records all further input. */
async function startAsker(keeper) {
  const script =
    'stty raw -echo; : > input; echo ready; head -c 1 > /dev/null; printf "%sasked" "$1"; cat > input';
  const queries = EXCHANGES.map(([query]) => query).join('');
  const terminal = await keeper.run('', { args: ['-c', script, 'sh', queries] });
  await terminal.shows('ready');
  return {
    ...terminal,
    async ask() {
      await terminal.type('.');
      await terminal.shows('asked');
    },
    /** Input keeps its order, so whatever else was written has arrived before the mark. */
    async received() {
      await terminal.type('#');
      await expect.poll(() => terminal.file('input')).toMatch(/#$/);
      return terminal
        .file('input')
        .slice(0, -1)
        .replace(/xterm\.js\(.*?\)/, 'xterm.js(VERSION)');
    },
  };
}

test.for([0, 1, 2])('each query gets one reply, in order, with %i views', async (count, { keeper }) => {
  const asker = await startAsker(keeper);
  const views = await Promise.all(Array.from({ length: count }, () => keeper.view(asker.id)));
  await asker.ask();
  for (const view of views) expect(view.text()).toContain('asked');
  expect(await asker.received()).toBe(REPLIES);
});

test('ten reattaches, each over a new connection, write nothing to the program', async ({ keeper }) => {
  const asker = await startAsker(keeper);
  await asker.ask();
  for (let round = 0; round < 10; round++) {
    await keeper.connect();
    expect(keeper.hello.terminals).toMatchObject([{ id: asker.id, pid: asker.pid }]);
    expect((await keeper.view(asker.id)).text()).toContain('asked');
  }
  expect(await asker.received()).toBe(REPLIES);
});

test('a program hears of real changes of focus and colour scheme only', async ({ keeper }) => {
  const asker = await startAsker(keeper);
  await asker.ask();
  for (const focused of [false, true, true, false]) await keeper.rpc.call('focus', { id: asker.id, focused });
  for (const scheme of ['dark', 'light', 'light']) await keeper.rpc.call('palette', PALETTES[scheme]);
  expect(await asker.received()).toBe(`${REPLIES}\x1b[I\x1b[O\x1b[?997;2n`);
});

test('facts follow the title, the reports, the foreground job and the draft', async ({ keeper }) => {
  let facts;
  keeper.rpc.on('facts', (event) => {
    facts = event.facts;
  });
  const shell = await keeper.run('PS1="prompt> " exec bash --norc');
  await shell.shows('prompt>');
  await shell.type(`printf '\\e]2;named\\a\\e]7501;state=working\\a'; cat`);
  await expect.poll(() => facts).toMatchObject({ typed: true, foreground: 'launched', title: '' });
  await shell.type('\r');
  await expect
    .poll(() => facts)
    .toMatchObject({
      typed: false,
      foreground: 'job',
      title: 'named',
      turnsStarted: 1,
      reports: [{ state: 'working' }],
    });
  await shell.type('\x03');
  await expect.poll(() => facts).toMatchObject({ foreground: 'launched', screen: { bracketedPaste: 'on' } });
});

test('automated input is refused once the user has typed or a report has changed', async ({ keeper }) => {
  const terminal = await keeper.run(`read go; printf '\\033]7501;state=blocked\\007asking\\n'; cat`);
  const writeIf = (data, { revision }) => keeper.rpc.call('writeIf', { id: terminal.id, data, revision });
  const atStart = await terminal.facts();
  await terminal.type('\r');
  expect(await writeIf('stale', atStart)).toBe(false);
  await terminal.shows('asking');
  expect(await writeIf('stale', { revision: atStart.revision + 1 })).toBe(false);
  expect(await writeIf('fresh', await terminal.facts())).toBe(true);
  await terminal.shows('asking\nfresh');
});
