// Stands in for Claude Code where a test must decide exactly what the CLI reports and when.
import { execFile, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const args = process.argv.slice(2);
if (args[0] === '--version') {
  console.log('9.9.9 (fake)');
  process.exit(0);
}
if (process.env.FAKE_REFUSAL) {
  console.error(process.env.FAKE_REFUSAL);
  process.exit(1);
}

const flag = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
const { hooks } = JSON.parse(readFileSync(flag('--settings'), 'utf8'));
const seen = { pid: process.pid, args, env: process.env, cwd: process.cwd(), input: '', prompts: [] };
let id = flag('--session-id') ?? flag('--resume');
let draft = '';
let behaviour = 'answer';

const JOURNAL = join(process.env.HOME, 'fake-journal');
const isWitness = existsSync(JOURNAL);
/** For the fault run, which makes that file: what really happened, whatever Reins believes. */
const note = (event) =>
  isWitness && appendFileSync(JOURNAL, `${JSON.stringify({ conversation: id, ...event })}\n`);
if (isWitness) {
  createServer()
    .on('error', () => note({ isSecond: true }))
    .listen(`\0fake-${id}`);
  // Some CLIs outlive their terminal.
  if (id < '4') process.on('SIGHUP', () => {}).stdout.on('error', () => {});
}

const write = (data) => process.stdout.write(data);
const report = (state) => write(`\x1b]7501;state=${state}\x07`);
const draw = () => write(`\x1b[2J\x1b[H────\r\n❯ ${draft}\r\n────\x1b[2;${3 + draft.length}H`);

/** With a command after it, the outer shell stays as the hook's parent, as a nested agent would. */
const shellArgs = (command, nested) => (nested ? ['-c', 'sh -c "$0"; exit $?', command] : ['-c', command]);

function hook(event, payload = {}, { nested = false, env = {} } = {}) {
  // Only `ask` and `review` wait for an answer.
  const command = hooks[event][0].hooks[0].command.replace(/ (wait|review)$/, '');
  const input = typeof payload === 'string' ? payload : JSON.stringify({ session_id: id, ...payload });
  return spawnSync('/bin/sh', shellArgs(command, nested), { input, env: { ...process.env, ...env } }).status;
}

/** What each permission hook has printed, by its pid. Null while it waits. */
const decisions = {};

/** Starts a permission hook, and gives its pid. */
function ask(payload, nested = false) {
  const { command } = hooks.PermissionRequest[0].hooks[0];
  const child = execFile('/bin/sh', shellArgs(command, nested), (_, printed) => {
    decisions[child.pid] = printed;
  });
  child.stdin.end(typeof payload === 'string' ? payload : JSON.stringify(payload));
  decisions[child.pid] = null;
  return child.pid;
}

function submit(prompt) {
  const folder = join(process.env.HOME, '.claude/projects/fake');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${id}.jsonl`), '{}\n');
  seen.prompts.push(prompt);
  note({ prompt });
  report('working');
  hook('UserPromptSubmit', { prompt });
  if (behaviour === 'answer') actions.finish();
}

const actions = {
  seen: () => seen,
  write,
  report,
  hook,
  ask,
  decision: (pid) => decisions[pid],
  /** Runs the hook of an edit or a stop to its end, and gives its answer. */
  review(event, payload = {}) {
    const input = JSON.stringify({ session_id: id, ...payload });
    const { stdout } = spawnSync('/bin/sh', ['-c', hooks[event][0].hooks[0].command], { input });
    return JSON.parse(`${stdout}` || 'null');
  },
  submit,
  /** Runs a command as a tool call would, and gives all that it printed. */
  shell: (command) => spawnSync(command, { shell: true, encoding: 'utf8' }).output.join(''),
  exit: (code) => setImmediate(() => process.exit(code)) && null,
  /** `answer` ends each turn at once, `hold` waits for `finish`, and `deaf` ignores Enter. */
  behave(next) {
    behaviour = next;
  },
  finish() {
    hook('Stop');
    report('done');
  },
  draft(next) {
    draft = next;
    draw();
  },
  switchTo(next, source) {
    id = next;
    hook('SessionStart', { source });
  },
  ignoreHangUp: () => process.on('SIGHUP', () => {}) && null,
  start() {
    write('\x1b[?2004h');
    draw();
    hook('SessionStart', { source: flag('--session-id') ? 'startup' : 'resume' });
    report('idle');
    if (args.includes('--')) submit(args.at(-1));
  },
};

let pending = '';
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('error', () => {});
process.stdin.on('data', (chunk) => {
  seen.input += chunk;
  pending += chunk;
  if (!pending.endsWith('\x1b[201~\r')) return;
  const prompt = pending.slice('\x1b[200~'.length, -'\x1b[201~\r'.length);
  pending = '';
  if (behaviour === 'deaf') actions.draft(prompt);
  else submit(prompt);
});

if (!process.env.FAKE_SLOW_START) actions.start();
const socket = join(process.env.FAKE_SOCKETS, `fake-${process.env.REINS_SESSION}`);
rmSync(socket, { force: true });
createServer({ allowHalfOpen: true }, async (client) => {
  const [action, ...values] = JSON.parse(await text(client.iterator({ destroyOnReturn: false })));
  client.end(JSON.stringify(actions[action](...values) ?? null));
}).listen(socket);
