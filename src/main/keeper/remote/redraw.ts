import { unescapeOctal } from './control-client.ts';

/** Cancels any sequence that was left open, then resets all but the reports. */
export const RESET = '\x18\x1bc';
/** tmux marks line-drawing characters with a shift to the second character set. */
const LINE_DRAWING = '\x1b)0';
/** A new row is filled with the background that the last one ended in. */
const CLEAR_ROW = '\x1b7\x1b[m\x1b[2K\x1b8';
/** These move the cursor, change the screen or hold back drawing. The capture has what they did. */
const DRAWING_MODES = ['3', '6', '47', '1047', '1048', '1049', '2026'];
const KEYBOARD_FLAGS = /^\x1b\[[<>=][\d;]*u$/;
const FORMATS = [
  'history_size',
  'alternate_on',
  'alternate_saved_x',
  'alternate_saved_y',
  'cursor_x',
  'cursor_y',
  'scroll_region_upper',
  'scroll_region_lower',
];

export const captureScreen = (pane: string) => `capture-pane -p -e -J -t ${pane}`;

/** The commands whose answers `redraw` takes. */
export function captureAll(pane: string): string[] {
  return [
    `display -p -t ${pane} '${FORMATS.map((name) => `#{${name}}`).join(' ')}'`,
    `display -p -t ${pane} '#{?#{==:#{pane_title},#{host}},,#{pane_title}}'`,
    `${captureScreen(pane)} -S - -E -1`,
    `${captureScreen(pane)} -a -q`,
    captureScreen(pane),
    `capture-pane -p -P -C -t ${pane}`,
  ];
}

function drawRows(rows: string[]): string {
  const drawn = rows.map((row, at) => (rows[at - 1]?.includes('\x1b') ? CLEAR_ROW : '') + row);
  return `${LINE_DRAWING}${drawn.join('\r\n')}\x0f\x1b[m`;
}

/** Replaces the screen and nothing else. */
export function drawScreenOnly(rows: string[]): string {
  return `\x18\x1b[m\x1b[H\x1b[J${drawRows(rows)}`;
}

/** `line` is a sequence that the log's reader has kept, without its terminator. */
function restoreMode(line: string): string {
  if (line.startsWith('\x1b]')) return `${line}\x07`;
  const [, numbers, final] = /^\x1b\[\?([\d;]+)([hl])$/.exec(line) ?? [];
  if (!numbers) return line;
  const modes = numbers.split(';').filter((mode) => !DRAWING_MODES.includes(mode));
  return modes.length > 0 ? `\x1b[?${modes.join(';')}${final}` : '';
}

/** Each screen has keyboard flags of its own, so those set since the last switch to the alternate one are its. */
function modesByScreen(modes: string): { normal: string[]; alternate: string[] } {
  const lines = modes.split('\n');
  const [entered = -1, left = -1] = ['h', 'l'].map((final) => lines.lastIndexOf(`\x1b[?1049${final}`));
  const isAlternate = (at: number) => entered >= 0 && at > entered && (left < entered || at < left);
  const { normal = [], alternate = [] } = Object.groupBy(lines, (line, at) =>
    KEYBOARD_FLAGS.test(line) && isAlternate(at) ? 'alternate' : 'normal',
  );
  return { normal: normal.map(restoreMode), alternate };
}

/** Output that turns any terminal of the pane's size into what tmux holds, with the modes from the log. */
export function redraw(answers: string[][], modes: string): Buffer {
  const [[numbers = ''] = [], [title = ''] = [], history = [], hidden = [], screen = [], [open = ''] = []] =
    answers;
  const [historyRows, isAlternate, hiddenX, hiddenY, x, y, top = 0, bottom = 0] = numbers
    .split(' ')
    .map(Number);
  const moveTo = (column = 0, row = 0) => `\x1b[${row + 1};${column + 1}H`;
  // With no history, tmux prints the screen's first row in its place.
  const above = historyRows ? [`${drawRows(history)}\r\n`] : [];
  const { normal, alternate } = modesByScreen(modes);
  const screens = isAlternate
    ? [
        drawRows(hidden),
        ...normal,
        moveTo(hiddenX, hiddenY),
        '\x1b[?1049h',
        moveTo(),
        drawRows(screen),
        ...alternate,
      ]
    : [drawRows(screen), ...normal];
  const text = [
    RESET,
    ...above,
    ...screens,
    `\x1b[${top + 1};${bottom + 1}r`,
    moveTo(x, y),
    `\x1b]2;${title}\x07`,
  ];
  return Buffer.concat([Buffer.from(text.join('')), unescapeOctal(Buffer.from(open))]);
}
