import xterm from '@xterm/headless';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRecording, recordingNames } from '../../../../../test/support/recordings.ts';
import { hiddenModes, parse } from '../../../../shared/terminal/internals.ts';
import { prepareTerminal, TERMINAL_OPTIONS } from '../../../../shared/terminal/options.ts';
import { drawScreen } from '../../../../shared/terminal/snapshot.ts';
import { OuterKeys } from '../outer-keys.ts';
import { OuterScreen } from '../outer-screen.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const newTerminal = (size) => prepareTerminal(new xterm.Terminal({ ...TERMINAL_OPTIONS, ...size }));
const modesOf = (terminal) => {
  const { x, y, ...hidden } = hiddenModes(terminal);
  return { ...terminal.modes, ...hidden, screen: terminal.buffer.active.type };
};

const PIECES = [
  ...['[c', '[>c', '[6n', '[?u', '[?1$p', '[18t', '[>q', 'P$qm\x1b\\', 'Z', '[3J', '[03J', '[?3J', 'c'],
  ...['[?1049h', '[?1049l', '[?47h', '[?1000;1006h', '[?1004;2004h', '[?25l', '[?6h', '[?7l', '[?2031h'],
  ...[
    '[>7u',
    '[=1u',
    '[<u',
    '[2;4r',
    '[4h',
    '[31;4m',
    '[5 q',
    '=',
    '7',
    '8',
    ']8;;http://a\x07',
    '',
    '[',
    ']',
  ],
].map((body) => `\x1b${body}`);
const stream = fc.array(fc.constantFrom(...PIECES, '\x9b', '6n', 'c', '3J', '\n', '\x05', '\x07', 'text'));

test('no output makes the outer terminal reply, lose its scrollback or keep a mode', async () => {
  const fresh = modesOf(newTerminal({ cols: 20, rows: 5 }));
  await fc.assert(
    fc.property(fc.array(stream, { maxLength: 4 }), (frames) => {
      const outer = newTerminal({ cols: 20, rows: 5 });
      const screen = new OuterScreen();
      parse(outer, `mine\r\n${screen.enter(5)}`);
      const replies = [];
      outer.onData((data) => replies.push(data));
      for (const frame of frames) parse(outer, screen.output(frame.join('')));
      parse(outer, screen.leave());
      expect(replies).toEqual([]);
      expect(outer.buffer.normal.getLine(0).translateToString(true)).toBe('mine');
      expect(modesOf(outer)).toEqual(fresh);
    }),
    SEEDED,
  );
});

test('a line feed keeps its column', () => {
  expect(new OuterScreen().output('a\nb\r\n')).toBe('a\x1bDb\r\n');
});

test.each(recordingNames())('%s looks the same in the outer terminal', (name) => {
  const { cols, rows, output } = loadRecording(name);
  const [mirror, outer] = [newTerminal({ cols, rows }), newTerminal({ cols, rows })];
  const cellsOf = (terminal) => drawScreen(terminal).split(/\x1b\[\?(?!1049)|\x1b]7770;\{/)[0];
  parse(mirror, output);
  parse(outer, new OuterScreen().output(output).replaceAll('\n', '\r\n'));
  expect(cellsOf(outer)).toBe(cellsOf(mirror));
});

test.each([
  ['\x1c', true],
  ['\x1b[92;5u', true],
  ['\x1b[92;133:1u', true],
  ['\x1b[1098::92;5u', true],
  ['\x1b[92;5:3u', false],
  ['\x1b[92;7u', false],
  ['\x1b[99;5u', false],
  ['\x1b[200~\x1c\x1b[I\x1b[201~', false],
])('%j detaches: %s', (key, detach) => {
  expect(new OuterKeys().read(`a${key}b`)).toEqual({ input: detach ? 'a' : `a${key}b`, detach });
});

test('a paste gets through whole and the detach key works after it, wherever the chunks end', async () => {
  const pasted = fc.array(fc.constantFrom('\x1c', '\x1b[O', '\x1b[92;5u', 'text'));
  await fc.assert(
    fc.property(pasted, fc.integer({ min: 1, max: 30 }), (pieces, length) => {
      const paste = `\x1b[200~${pieces.join('')}\x1b[201~`;
      const keys = new OuterKeys();
      const reads = paste.match(new RegExp(`.{1,${length}}`, 'gs')).map((chunk) => keys.read(chunk));
      expect(reads.map(({ input }) => input).join('')).toBe(paste);
      expect(keys.read('\x1b[Ox\x1c')).toEqual({ input: 'x', focused: false, detach: true });
    }),
    SEEDED,
  );
});
