import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { expect } from 'vitest';
import { hiddenModes, parse } from '../../src/shared/terminal/internals.ts';
import { TERMINAL_OPTIONS } from '../../src/shared/terminal/options.ts';
import { REINS } from '../support/paths.ts';
import { argvOf } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { hostApi, test } from './fake-agent/index.ts';

const MODES = '\x1b[?1049h\x1b[?1003;1006h\x1b[?1h\x1b[?25l\x1b[>1u';

/** A user's own terminal, which answers queries as any does, with `sh` in it. */
function outerTerminal(world) {
  const terminal = new xterm.Terminal({ ...TERMINAL_OPTIONS, cols: 100, rows: 20 });
  const pty = spawn('/bin/sh', [], { cols: 100, rows: 20, env: { ...world.env, PS1: 'outer> ' } });
  let received = '';
  pty.onData((data) => {
    received += data;
    parse(terminal, data);
  });
  terminal.onData((data) => pty.write(data));
  const text = (buffer, from) =>
    Array.from({ length: buffer.length - from }, (_, y) => buffer.getLine(from + y).translateToString(true))
      .join('\n')
      .trimEnd();
  const screen = () => text(terminal.buffer.active, terminal.buffer.active.baseY);
  return {
    received: () => received,
    all: () => text(terminal.buffer.normal, 0),
    type: (keys) => pty.write(keys),
    shows: (pattern) => expect.poll(screen).toMatch(pattern),
    modes: () => ({
      ...terminal.modes,
      kitty: hiddenModes(terminal).kittyFlags,
      screen: terminal.buffer.active.type,
    }),
    resize(cols, rows) {
      terminal.resize(cols, rows);
      pty.resize(cols, rows);
    },
  };
}

/** Prints the exit code, and whether the line discipline is as it was. */
const attachLine = (world, id) => {
  world.write(
    'attach',
    `before=$(stty -g); '${REINS}' attach "$1"; code=$?; [ "$(stty -g)" = "$before" ] && echo "sane $code"`,
  );
  return `sh ~/attach ${id}\r`;
};

test('an agent is used from another terminal, which is left as it was however that ends', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  await agent.write(`${'old\r\n'.repeat(2000)}before attaching`);
  await expect.poll(() => world.reins.read(agent.id)).toContain('before attaching');
  const outer = outerTerminal(world);
  await outer.shows(/outer>/);
  const pristine = outer.modes();
  const input = async () => (await agent.seen()).input;
  const attach = async (shown) => {
    outer.type(attachLine(world, agent.id.slice(0, 6)));
    await outer.shows(shown);
  };
  const expectRestored = async (words) => {
    await outer.shows(words);
    expect(outer.modes()).toEqual(pristine);
  };

  await attach(/before attaching$/);
  await expect.poll(outer.received).toContain('Ctrl+\\ detaches');
  await agent.write('\x1b[3J\x1b[H\x1b[2Jab\x1bDcd\x1b[c\x1b[6n');
  await outer.shows(/^ab.*\n {2}cd$/);
  outer.type('é\x03');
  await expect.poll(input).toBe('\x1b[?1;2c\x1b[2;5Ré\x03');
  await outer.shows(/^ab\n {2}cd$/);

  outer.resize(90, 15);
  await until('the new size', async () => {
    await agent.write('\x1b[18t');
    return (await input()).endsWith('\x1b[8;15;90t');
  });

  const api = await hostApi(world);
  await api.call('terminal.attach', { id: agent.id, view: 0 });
  await api.call('terminal.resize', { view: 0, size: { cols: 120, rows: 40 } });
  await outer.shows(/resized this session to 120×40/);
  outer.type('unseen');
  await outer.shows(/^ab\n/);

  await agent.write(`${MODES}\x1b[Hfull screen`);
  await outer.shows(/^full screen/);
  const inUse = outer.modes();
  expect(inUse).toMatchObject({ screen: 'alternate', mouseTrackingMode: 'any', kitty: 1 });
  outer.type('\x1b[92;5u');
  await expectRestored(/Detached\. .*\nsane 0\nouter>$/);
  expect(await input()).not.toMatch(/unseen|92;5u/);
  expect(outer.all()).toMatch(/^outer> sh ~\/attach/);
  expect(outer.all()).not.toContain('old');

  await attach(/^full screen/);
  await expect.poll(outer.modes).toEqual(inUse);
  process.kill(world.pids().find((pid) => argvOf(pid)[2] === 'attach'));
  await expectRestored(/Detached by SIGTERM.*\nsane 1\nouter>$/s);

  await attach(/^full screen/);
  await world.reins('quit');
  await expectRestored(/connection to Reins was lost.*\nsane 1\nouter>$/s);

  await attach(/^full screen/);
  await agent.exit(0);
  await expectRestored(/The session has ended.*\nsane 0\nouter>$/s);
  await attach(/has ended\. "reins resume.*\nsane 1\nouter>$/s);
});

test('a script, an unknown id and the session itself are refused, and a shell is not', async ({
  world,
  launch,
}) => {
  const { id } = await launch('shell');
  expect(await world.reins.attempt('attach', id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
  const outer = outerTerminal(world);
  outer.type(attachLine(world, 'nothing'));
  await outer.shows(/"nothing".*\nsane 1/s);
  outer.type(attachLine(world, id));
  await outer.shows(/^(?!.*outer>).*[$#]/s);
  outer.type(`'${process.execPath}' '${REINS}' attach ${id}\r`);
  await outer.shows(/Attach to it from another one/);
  outer.type('\x1c');
  await outer.shows(/Detached.*\nsane 0/);
});
