import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { summaryOf, visibleText } from '../../../shared/inbox.ts';
import { Store } from '../../store/store.ts';
import { locateDataFolder } from '../../system/data-folder.ts';
import { Signal } from '../../system/signal.ts';
import { announce, GATHER_MS, REST_MS } from '../announcer.ts';
import { Inbox, MAX_CONTENT_LENGTH, MAX_WAITING_PER_SESSION } from '../inbox.ts';
import { ItemTable, MAX_KEPT } from '../item-table.ts';
import { deriveItems } from '../session-items.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const APPROVAL = { kind: 'approval', tool: 'Bash', description: null, text: 'make', format: 'text' };
const QUESTION = { kind: 'question', text: 'Which?', choices: ['This', 'That'], freeText: false };
const REPORT = { kind: 'report', title: 'Done', markdown: '' };

function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'reins-inbox-'));
  const store = new Store(locateDataFolder({ REINS_HOME: folder }));
  store.saveProject({ id: 'p', name: 'p', host: null, path: '/' });
  for (const id of ['a', 'b']) store.saveSession({ id, projectId: 'p' }, false);
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    store.close();
    rmSync(folder, { recursive: true });
  });
  const inbox = new Inbox(store);
  const kinds = (view = 'open') => inbox.page(view, 50, 0).items.map(({ content }) => content.kind);
  return { store, inbox, kinds };
}

/** Gives the function that moves session `a` to a state. */
function followSession(inbox, inputKind = 'prompt') {
  const view = { state: 'idle', since: 0, finishedAt: null, detail: null, queued: 0, end: null };
  const session = { id: 'a', view, harness: { input: { kind: inputKind } } };
  const sessions = {
    all: () => [session],
    has: () => true,
    get: () => session,
    changed: new Signal(),
    removed: new Signal(),
  };
  deriveItems(inbox, sessions, expect.unreachable);
  return async (state, more) => {
    await vi.advanceTimersByTimeAsync(1);
    const finished = view.state === 'working' && state === 'idle';
    Object.assign(view, { state, since: Date.now() }, finished && { finishedAt: Date.now() }, more);
    sessions.changed.emit(session);
    await vi.advanceTimersByTimeAsync(1);
  };
}

test('of two answers at once, one takes effect, and it is stored before it does', async () => {
  const { store, inbox } = setUp();
  const { id } = inbox.post('a', APPROVAL);
  const heard = [];
  inbox.onAnswer('approval', async (_, answer) =>
    heard.push([answer, new Inbox(store).get(id).settled.outcome]),
  );
  const [first, second] = await Promise.allSettled([
    inbox.answer(id, { action: 'deny', text: 'No' }, 'browser'),
    inbox.answer(id, { action: 'approve' }, 'window'),
  ]);
  expect(first.value.settled).toMatchObject({ outcome: 'denied', where: 'browser', text: 'No' });
  expect(second.reason.message).toBe('This item is already settled: denied in a browser.');
  expect(heard).toEqual([[{ action: 'deny', text: 'No' }, 'denied']]);
});

test('an answer must fit its item, and one that fails leaves the item open unless it has expired', async () => {
  const { inbox } = setUp();
  const { id } = inbox.post('a', QUESTION);
  const reply = (text) => inbox.answer(id, { action: 'reply', text }, 'window');
  inbox.onAnswer('question', (_, { text }) => {
    if (text === 'That') inbox.settle(id, 'expired', null);
    throw new Error('Out of reach');
  });
  await expect(inbox.answer(id, { action: 'approve' }, 'window')).rejects.toThrow('takes reply');
  await expect(reply('Other')).rejects.toThrow('2 choices');
  await expect(reply('This')).rejects.toThrow('Out of reach');
  expect(inbox.counts.waiting).toBe(1);
  await expect(reply('That')).rejects.toThrow('Out of reach');
  expect(inbox.get(id).settled.outcome).toBe('expired');
});

test('one wait is one card, and a wait that outlasts its approval is not lost', async () => {
  const { inbox, kinds } = setUp();
  const move = followSession(inbox);
  await move('needs-you');
  expect(kinds()).toEqual(['dialog']);
  const { id } = inbox.post('a', APPROVAL);
  await move('needs-you', { detail: 'Allow?' });
  expect(kinds()).toEqual(['approval']);
  inbox.settle(id, 'approved', 'terminal');
  await move('needs-you');
  expect(kinds()).toEqual([]);
  await vi.runAllTimersAsync();
  await move('disconnected');
  expect(kinds()).toEqual(['dialog']);

  inbox.post('a', APPROVAL);
  inbox.post('a', QUESTION);
  await move('exited', { end: { reason: 'stopped', message: 'Stopped.' } });
  await vi.runAllTimersAsync();
  expect(kinds()).toEqual(['question']);
});

test.each([
  ['prompt', ['finished']],
  ['line', []],
])('turns of a session that takes a %s leave %j', async (inputKind, expected) => {
  const { inbox, kinds } = setUp();
  const move = followSession(inbox, inputKind);
  for (const state of ['working', 'idle', 'working', 'idle']) await move(state);
  expect([...kinds(), ...kinds('settled')]).toEqual(expected);
});

test('looking at a terminal reads only what it shows', () => {
  const { inbox } = setUp();
  const before = [inbox.post('a', APPROVAL), inbox.post('a', QUESTION), inbox.post('b', APPROVAL)];
  inbox.look(test, ['a']);
  const items = [...before, inbox.post('a', { kind: 'finished' }), inbox.post('a', REPORT)];
  expect(items.map(({ id }) => inbox.get(id).read)).toEqual([true, false, false, true, false]);
  expect(inbox.counts).toEqual({ waiting: 3, sessionsWaiting: ['a', 'b'], news: 1, sessionsWithNews: ['a'] });
});

test('the limits refuse, and retention never takes a wait', () => {
  const { store, inbox, kinds } = setUp();
  expect(() => inbox.post('a', { ...APPROVAL, text: 'x'.repeat(MAX_CONTENT_LENGTH) })).toThrow('at most');
  const { id } = inbox.post('a', QUESTION, 'key');
  expect(inbox.post('a', QUESTION, 'key').id).toBe(id);
  inbox.dismiss(inbox.post('a', REPORT).id, 'window');
  vi.advanceTimersByTime(29 * DAY_MS);
  const oldest = inbox.post('a', REPORT);
  expect(kinds('settled')).toEqual(['report']);
  vi.advanceTimersByTime(2 * DAY_MS);

  const table = new ItemTable(store);
  // Not reports, each of which would wait for the disk.
  const news = { ...oldest, content: { kind: 'limited' }, createdAt: Date.now() };
  for (let index = 1; index < MAX_KEPT; index++) table.insert({ ...news, id: `${index}` }, null);
  inbox.post('b', REPORT);
  expect(kinds('settled')).toEqual([]);
  expect(inbox.find(oldest.id)).toBeUndefined();
  expect(inbox.page('open', 1, 0)).toMatchObject({ items: [{ id }], total: MAX_KEPT + 1 });

  for (let index = 0; index < MAX_WAITING_PER_SESSION; index++) inbox.post('b', APPROVAL);
  expect(() => inbox.post('b', QUESTION)).toThrow('wait for an answer already');
});

test('notices leave out what was seen, merge a burst, and go once it is read', () => {
  const { inbox } = setUp();
  const shown = new Set();
  const show = (notice) => shown.add(notice) && (() => shown.delete(notice));
  announce(inbox, { titleOf: (id) => `Session ${id}`, show });
  const after = (ms) => vi.advanceTimersByTime(ms) && [...shown].map(({ title, body }) => [title, body]);

  inbox.look(test, ['b']);
  inbox.post('b', { kind: 'finished' });
  inbox.post('a', { kind: 'dialog', text: null });
  const { id } = inbox.post('a', APPROVAL);
  expect(after(GATHER_MS)).toEqual([['Approval: Session a', 'Bash: make']]);
  inbox.settle(id, 'approved', 'terminal');
  for (const content of [REPORT, REPORT, REPORT, QUESTION]) inbox.post('b', content);
  expect(after(GATHER_MS)).toEqual([]);
  expect(after(REST_MS)).toEqual([
    ['1 needs you, 3 unread', 'Question: Session b\nReport: Session b\nReport: Session b\nand 1 more'],
  ]);
  inbox.markRead(undefined);
  inbox.look(test, [], true);
  inbox.post('a', QUESTION);
  expect(after(REST_MS)).toEqual([]);
});

test('shown text holds nothing that hides text or drives a terminal, and loses nothing', async () => {
  const unit = fc.constantFrom(...'a<& \t\n\r\x1b\x07\x9b\u202e\u200b\u{e0041}é😀');
  const property = fc.property(fc.string({ unit, maxLength: 300, size: 'max' }), (text) => {
    const shown = visibleText(text);
    expect(shown.replace(/\t|\r?\n/g, '')).not.toMatch(/\p{C}/u);
    expect(shown.replace(/\\u\{(\w+)\}/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)))).toBe(
      text,
    );
    expect(summaryOf({ ...QUESTION, text })).not.toMatch(/\p{C}/u);
  });
  await fc.assert(property, { seed: 1 });
});
