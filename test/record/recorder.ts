import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import headless from '@xterm/headless';
import { spawn } from 'node-pty';
import { until } from '../support/until.ts';

const ROWS = 40;
/** Long enough for a CLI to draw what follows a change of state, and for its hooks to arrive. */
const SETTLE_MS = 1200;

const HOOK_EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
];

const hooksFor = (events, command) =>
  Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', command }] }]]));

/** Each configures its CLI in the world and gives the arguments. */
const LAUNCHERS = {
  claude(world, { inline, statusLines }, hookCommand) {
    if (inline) world.env.CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN = '1';
    world.env.CLAUDE_CODE_DISABLE_AGENT_VIEW = '1';
    world.write('.claude/settings.json', {
      hooks: hooksFor([...HOOK_EVENTS, 'Notification', 'StopFailure', 'PostToolUseFailure'], hookCommand),
      statusLine: statusLines && { type: 'command', command: `seq -f 'status %g' ${statusLines}` },
    });
    return ['--permission-mode', 'manual'];
  },
  codex(world, { inline }, hookCommand) {
    world.write('.codex/hooks.json', { hooks: hooksFor(HOOK_EVENTS, hookCommand) });
    // The only hooks in this home are the ones above.
    const flags = ['--no-daemon', '--dangerously-bypass-hook-trust', '-s', 'read-only', '-a', 'on-request'];
    return inline ? [...flags, '--no-alt-screen'] : flags;
  },
};

/** Runs `scenario.play` against a real CLI, and gives the recording that `loadRecording` describes. */
export async function record(world, scenario) {
  const { cli, cols } = scenario;
  const events = [];
  const start = performance.now();
  const note = (event) => events.push({ at: Math.round(performance.now() - start), ...event });

  const hooks = createServer(async (request, response) => {
    note({ hook: await json(request) });
    response.end();
  });
  await once(hooks.listen(0, '127.0.0.1').unref(), 'listening');
  const args = LAUNCHERS[cli](world, scenario, `curl -s --data-binary @- 127.0.0.1:${hooks.address().port}`);

  const pty = spawn(cli, args, {
    name: 'xterm-256color',
    cols,
    rows: ROWS,
    cwd: world.project,
    env: { ...world.env, COLORTERM: 'truecolor' },
  });
  const terminal = new headless.Terminal({ cols, rows: ROWS, allowProposedApi: true });
  let state;
  terminal.parser.registerOscHandler(7501, (report) => {
    if (report === '?') pty.write('\x1b]7501;?\x1b\\');
    else if (!report.includes(':id=')) state = /state=(\w+)/.exec(report)?.[1];
    return true;
  });
  terminal.onData((reply) => pty.write(reply));
  pty.onData((output) => {
    note({ output });
    terminal.write(output);
  });

  const screen = () => {
    const buffer = terminal.buffer.active;
    return Array.from({ length: ROWS }, (_, row) =>
      buffer.getLine(buffer.baseY + row).translateToString(true),
    ).join('\n');
  };
  const type = (input) => {
    note({ input });
    pty.write(input);
  };

  try {
    await scenario.play({
      model: world.model,
      type,
      submit: (prompt) => type(`\x1b[200~${prompt}\x1b[201~\r`),
      mark: (mark) => note({ mark }),
      hooks: (name) => events.filter(({ hook }) => hook?.hook_event_name === name),
      async reach(...states) {
        await until(`the state ${states}`, () => states.includes(state));
        await sleep(SETTLE_MS);
      },
    });
  } finally {
    console.log(screen().trimEnd());
  }
  const version = execFileSync(cli, ['--version'], { env: world.env, encoding: 'utf8' }).trim();
  return { cli, version, cols, rows: ROWS, events: [...events] };
}
