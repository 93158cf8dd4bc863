import * as fc from 'fast-check';
import { captureState, hiddenModes, packedRow } from '../../../shared/terminal/internals.ts';
import { PALETTES } from '../../../shared/terminal/palettes.ts';
import { Mirror } from '../mirror.ts';

const FLAGS = [
  'Bold',
  'Dim',
  'Italic',
  'Blink',
  'Inverse',
  'Invisible',
  'Strikethrough',
  'Overline',
  'Protected',
];

/** What a cell looks like, read through xterm's own accessors. An empty one shows only its background. */
function describeCell(cell, link) {
  const background = `${cell.getBgColorMode()}:${cell.getBgColor()}`;
  if (!cell.getChars()) return background;
  const underline = cell.fg & 0x10000000 && [
    // A restored cursor can bring back an underline without its shape, which means a plain one.
    cell.getUnderlineStyle() || 1,
    cell.getUnderlineColorMode(),
    cell.getUnderlineColor(),
  ];
  const flags = FLAGS.filter((flag) => cell[`is${flag}`]());
  const foreground = `${cell.getFgColorMode()}:${cell.getFgColor()}`;
  return [cell.getChars(), cell.getWidth(), foreground, background, flags, underline, link?.uri].join(' ');
}

function describeBuffer(terminal, buffer, name) {
  return Array.from({ length: buffer.length }, (_, y) => {
    const line = buffer.getLine(y);
    const row = packedRow(terminal, name, y);
    const cells = [];
    for (let x = 0; x < terminal.cols; x += line.getCell(x).getWidth() || 1) {
      cells.push(describeCell(line.getCell(x), row.styleAt(x).link));
    }
    return `${line.isWrapped} ${cells.join('|')}`;
  });
}

/** Everything about a terminal that a user or a program could tell. */
export function stateOf(terminal) {
  const { pen, ...hidden } = hiddenModes(terminal);
  const { normal, alternate, active } = terminal.buffer;
  return JSON.parse(
    JSON.stringify({
      active: active.type,
      normal: describeBuffer(terminal, normal, 'normal'),
      alternate: describeBuffer(terminal, alternate, 'alt'),
      modes: { ...terminal.modes, ...hidden },
      state: captureState(terminal),
    }),
  );
}

export function mirrorOf(size) {
  const replies = [];
  return { replies, mirror: new Mirror(size, PALETTES.dark, (reply) => replies.push(reply)) };
}

const csi = (body) => body.map((text) => `\x1b[${text}`);
const small = fc.integer({ min: 0, max: 14 });
const pick = fc.constantFrom;

export const style = csi(
  pick(
    ...[
      '',
      '0',
      '1',
      '2',
      '1;2',
      '22',
      '3',
      '4',
      '4:3',
      '21',
      '24',
      '5',
      '7',
      '8',
      '9',
      '53',
      '31',
      '94',
      '39',
    ],
    ...['42', '103', '49', '38;5;200', '48;5;3', '38;2;1;2;3', '48;2;9;8;7', '4;58;5;9', '4;58:2::1:2:3'],
  ).map((parameters) => `${parameters}m`),
);

export const text = pick(
  'a',
  'word ',
  '   ',
  'lqk',
  'é',
  'e\u0301',
  '漢字',
  '😀',
  ...['👩‍👩‍👧', '🇩🇪', '🇫', '⚠️', '1️⃣', '👍🏽', '✌', '🏽', '\u200d', '\ufe0f', '\u1112\u1161\u11ab'],
  '⏺ ',
  'a line that has to wrap',
);

export const sequence = fc.oneof(
  { weight: 8, arbitrary: text },
  { weight: 4, arbitrary: pick('\r\n', '\r\n', '\n', '\r', '\t', '\b', '\x0e', '\x0f', '\x07') },
  { weight: 4, arbitrary: style },
  {
    weight: 4,
    arbitrary: csi(fc.tuple(small, pick(...'@ABCDEFGILMPSTXZbdg')).map((parts) => parts.join(''))),
  },
  {
    weight: 2,
    arbitrary: csi(fc.tuple(small, small, pick(...'HHr')).map(([a, b, final]) => `${a};${b}${final}`)),
  },
  csi(pick('J', '1J', '2J', '3J', 'K', '1K', '2K', '4h', '4l', '20h', '20l', 's', 'u', '!p', '1"q', '0"q')),
  csi(pick('>1u', '>7u', '<u', '=5;2u', '3 q', '6 q', '0 q')),
  {
    weight: 3,
    arbitrary: csi(
      fc
        .tuple(
          pick(1, 6, 7, 9, 25, 45, 47, 66, 1000, 1003, 1004, 1006, 1016, 1049, 1049, 2004, 2026, 2031),
          pick('h', 'h', 'l'),
        )
        .map(([mode, final]) => `?${mode}${final}`),
    ),
  },
  {
    weight: 2,
    arbitrary: pick('7', '8', 'D', 'E', 'H', 'M', '(0', '(B', ')0', '=', '>').map((body) => `\x1b${body}`),
  },
  pick('8;;https://example.com/a\x1b\\', '8;id=x;https://example.com/b\x07', '8;;\x07', '0;title\x07').map(
    (body) => `\x1b]${body}`,
  ),
);
