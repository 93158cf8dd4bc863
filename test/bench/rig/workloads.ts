import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { parse } from '../../../src/shared/terminal/internals.ts';
import { prepareTerminal, SCROLLBACK_ROWS, TERMINAL_OPTIONS } from '../../../src/shared/terminal/options.ts';
import { Replica } from '../../../src/shared/terminal/replica.ts';
import { loadRecording, recordingNames } from '../../support/recordings.ts';
import { until } from '../../support/until.ts';
import { digest } from './probe.ts';
import { SIZE } from './run.ts';

export const END = 'END-OF-OUTPUT';
/** `shows` is in the output and not in the command. */
export const COLOURED_YES = {
  command: `yes $'\\e[32mok\\e[0m \\e[1;34mthe quick brown fox\\e[0m jumps over the l\\x61zy dog'`,
  shows: 'lazy',
};
export const PLAIN_YES = { command: `yes $'\\x51'`, shows: 'Q' };

const LEVELS = ['\x1b[32mINFO ', '\x1b[36mDEBUG', '\x1b[1;33mWARN ', '\x1b[1;31mERROR'];
/** Nobody would read the replies. */
const QUERIES = /\x1b(\[[>?]?\d*(c|n|q|\$p)|\[\?u|\]\d+;\?(\x07|\x1b\\)|_G.*?\x1b\\)/g;
/** Leaves the alternate screen, the scrolling region and a synchronized update, and moves to the last row. */
const AFTER_RECORDING = '\x1b[?1049l\x1b[?2026l\x1b[r\x1b[0m\x1b[999H\n';

const newTerminal = () => prepareTerminal(new xterm.Terminal({ ...TERMINAL_OPTIONS, ...SIZE }));

/** Text of `megabytes`, in pieces that each end a line, with the digest that plain xterm gives for it. */
function workload(name, megabytes, piece) {
  let made;
  function make() {
    const pieces = [];
    for (let bytes = 0; bytes < megabytes * 1e6; bytes += Buffer.byteLength(pieces.at(-1)))
      pieces.push(piece(pieces.length));
    const reference = newTerminal();
    const tail = pieces.slice(-2 * SCROLLBACK_ROWS).join('');
    parse(reference, `${tail}${END}`.replaceAll('\n', '\r\n'));
    return { bytes: Buffer.from(pieces.join('')), expected: digest(reference, SCROLLBACK_ROWS) };
  }

  /** Gives the command that prints it `times` over and then `END`, and the digest to expect. */
  function install(world, times = 1) {
    made ??= make();
    const file = join(world.home, 'output');
    writeFileSync(file, made.bytes);
    world.write('play', `printf '\\033c'; cat ${`'${file}' `.repeat(times)}; printf ${END}; read line`);
    return { command: 'sh ~/play', expected: made.expected };
  }
  return { name: `${megabytes} MB of ${name}`, install };
}

const recordings = recordingNames()
  .filter((name) => name.includes('-long-'))
  .map((name) => loadRecording(name).output.replace(QUERIES, '') + AFTER_RECORDING);

export const LOG = workload(
  'coloured log',
  50,
  (n) =>
    `\x1b[2m${String(n).padStart(9, '0')}\x1b[0m ${LEVELS[n % 4]}\x1b[0m \x1b[38;5;${n % 200}mworker-${n % 16}\x1b[0m ` +
    `GET /api/items/${(n * 7919) % 100_000} answered in ${n % 900} ms\n`,
);

export const OTHER_WORKLOADS = [
  workload('plain yes', 2, () => 'y\n'),
  workload('CJK and emoji', 10, (n) => `${n} 端末の出力を確認する 🚀 终端输出测试 ✅ 터미널 출력 🎉 café\n`),
  workload('100 kB lines', 10, (n) => `${`{"line":${n},"ok":true},`.repeat(5000).slice(0, 100_000)}\n`),
  workload("agents' redraws", 5, (n) => recordings[n % recordings.length]),
];

let lastView = 0;

/** Says what is wrong, unless the keeper and the window both come to hold exactly the expected scrollback. */
export async function scrollbackProblem({ window, host: { rpc }, id }, expected) {
  const terminal = newTerminal();
  const replica = new Replica(terminal, () => {});
  const view = ++lastView;
  const stopListening = rpc.on('terminal', (event) => event.view === view && replica.apply(event.frame));
  await rpc.call('terminal.attach', { id, view });
  // The window fetches the scrollback when a pointer comes.
  await window.evaluate(
    `probe.terminal().element.dispatchEvent(new Event('pointermove', { bubbles: true }))`,
  );
  const holders = {
    keeper: () => digest(terminal, SCROLLBACK_ROWS),
    window: () => window.evaluate(`(${digest})(probe.terminal(), ${SCROLLBACK_ROWS})`),
  };
  try {
    for (const [holder, digestOf] of Object.entries(holders))
      await until(`the exact scrollback in the ${holder}`, async () => (await digestOf()) === expected, 5000);
  } catch (error) {
    return error.message;
  } finally {
    stopListening();
    await rpc.call('terminal.detach', { view });
  }
}
