import { expect, onTestFinished, test } from 'vitest';
import { Ledger } from '../../ledger/ledger.ts';
import { Session } from '../../sessions/session.ts';
import { factsOf, recordOf, toy } from '../../status/__tests__/toy.ts';
import { InputQueue } from '../input-queue.ts';

const PASTED = '\x1b[200~hello\x1b[201~';

/** A session on a scripted terminal. `react` gets each write, and gives the next screen. */
function start(input, react) {
  const harness = toy({}, input);
  const store = { saveSession() {}, write() {}, rows: () => [], transaction: (work) => work() };
  const ledger = new Ledger(store);
  const context = { harness, log() {}, beforeTurn() {}, store, ledger, folder: { spool: () => '/nowhere' } };
  const session = new Session(recordOf(), { ...context, machine: { host: null } });
  ledger.changed.on(() => session.refresh());
  onTestFinished(() => session.close());
  const terminal = { writes: [], revision: 0 };
  const draw = (text) => {
    const { revision } = terminal;
    session.observe(factsOf(text, { revision, outputAt: revision + 1 }));
  };
  const call = async (_method, { data, revision }) => {
    if (revision !== terminal.revision) return false;
    terminal.revision++;
    terminal.writes.push(data);
    setImmediate(() => draw(react(data, terminal)));
    return true;
  };
  session.keeper = { rpc: { call } };
  draw('> ▮');
  const queue = new InputQueue(session, harness.input, context, []);
  const send = (text, asTyped) => queue.outcomeOf(queue.add(text, { asTyped }));
  return { session, writes: terminal.writes, queue: { send } };
}

test('Enter follows the drawn paste, and a turn too short to see still counts as delivered', async () => {
  const { queue, writes, session } = start({ enterAfterMs: 1 }, (data) =>
    data === '\r' ? 'An answer\n> ▮' : '> hello▮',
  );
  expect(await queue.send('hello', false)).toEqual({ outcome: 'delivered' });
  expect(writes).toEqual([PASTED, '\r']);
  expect(session.record.conversation).toMatchObject({ saved: true, unwatched: false });
});

test('an Enter that only adds a line is pressed again', async () => {
  const screens = ['> hello▮', '> hello\n  ▮', 'busy\n> ▮'];
  const { queue, writes } = start({ enterAfterMs: 1 }, () => screens.shift());
  expect(await queue.send('hello', false)).toEqual({ outcome: 'delivered' });
  expect(writes).toEqual([PASTED, '\r', '\r']);
});

test.for([
  ['a dialog has opened', () => 'sure?\n▮'],
  ['the user has typed', (_data, terminal) => ++terminal.revision && '> hello and▮'],
])('Enter is held back if %s since the paste', async ([, react]) => {
  const { queue, writes } = start({ enterAfterMs: 1 }, react);
  expect(await queue.send('hello', false)).toMatchObject({ outcome: 'unconfirmed' });
  expect(writes).toEqual([PASTED]);
});

test('a command that is sent as typed and leaves the conversation makes the next resume ask', async () => {
  const { queue, session } = start({}, () => '> ▮');
  await queue.send('/model', true);
  expect(session.record.conversation.unwatched).toBe(false);
  await queue.send('/clear', true);
  expect(session.record.conversation.unwatched).toBe(true);
});

test.for(['isComposerEmpty', 'literal'])(
  'a throw in %s fails only that delivery, by name',
  async (member) => {
    const fail = () => {
      throw new Error('No luck.');
    };
    const { queue, writes, session } = start({ [member]: fail }, () => '> ▮');
    expect(await queue.send('hello', false)).toEqual({
      outcome: 'unconfirmed',
      reason: 'The input adapter of Toy failed: No luck.',
    });
    expect([writes, session.view.state, session.view.queued]).toEqual([[], 'idle', 0]);
  },
);
