import { expect, test } from 'vitest';
import { Observer } from '../observer.ts';
import { factsOf, recordOf, toy } from './toy.ts';

function watch(harness, launch, conversation) {
  const record = recordOf(launch, conversation);
  const observer = new Observer(harness, record);
  const see = (text, more, now = 1000) => {
    const facts = factsOf(text, more);
    return { ...observer.assess(facts, now), turns: observer.turns(facts) };
  };
  const hook = (payload, at = 500) => observer.hook({ event: 'any', payload, at });
  return { record, see, hook };
}

const HOOKED = { hooks: () => ({}) };
const echo = (_event, payload) => payload;
const title = (text) => ({ reading: { state: text } });

test('a launch without hooks waits for none and misses none', () => {
  const { see } = watch(toy({ hookAtLaunch: true }, {}, HOOKED), { startedAt: 0 });
  expect(see('> ▮').state).toBe('idle');
  see('busy\n> ▮');
  expect(see('> ▮', {}, 60_000)).toMatchObject({ limitedDetection: null, turns: 1 });
});

test('a turn that shows only in a title already replaced is counted once, and saves the conversation', () => {
  const { see, record } = watch(toy({ title }), { awaitsFirstTurn: true });
  const recentTitles = ['idle', 'working', 'idle'].map((text, at) => ({ text, at }));
  see('> ▮', { title: 'idle', recentTitles: recentTitles.slice(0, 1) });
  expect(record.conversation.saved).toBe(false);
  see('> ▮', { title: 'idle', recentTitles });
  expect(see('> ▮', { title: 'idle', recentTitles })).toMatchObject({ state: 'idle', turns: 1 });
  expect(record).toMatchObject({
    conversation: { saved: true, unwatched: false },
    launch: { awaitsFirstTurn: false },
  });
});

test('a sure screen overrules a stale hook, once the CLI has drawn or had time to', () => {
  const start = (sure) => {
    const watched = watch(toy({ hook: echo, screen: () => ({ state: 'idle', sure }) }), { hasHooks: true });
    watched.hook({ reading: { state: 'working' } });
    return watched.see;
  };
  const see = start(true);
  const { state, expiresAt } = see('▮', { outputAt: 400 });
  expect(state).toBe('working');
  expect(see('▮', { outputAt: 400 }, expiresAt).state).toBe('idle');
  expect(see('▮', { outputAt: 600 }).state).toBe('idle');
  expect(start(false)('▮', { outputAt: 600 }, 60_000).state).toBe('working');
});

test.for([
  ['ordinary prompts', ['> a /clear', '> ', '> /etc is full', '> '], false],
  ['another command', ['> /', '> /c', '> /compress', '> '], false],
  ['a whole command', ['> /clear', '> '], true],
  ['a choice from the menu', ['> /', '> '], true],
  ['a loose match', ['│ > /rsm', 'Pick one'], true],
  ['a power cut just after Enter', ['> /new'], true],
  ['output that begins with a slash', ['> /clear', '/tmp/folder'], true],
  ['another command after a switch', ['> /new', '> ', '> /', '> /model'], true],
])('whether a resume must ask: %s', ([, lines, unwatched]) => {
  const { see, record } = watch(toy());
  see('busy\n> ▮');
  for (const line of lines) see(`${line}▮`);
  expect(record.conversation.unwatched).toBe(unwatched);
});

test('a hook that names the next conversation lifts the doubt', () => {
  const harness = toy({ hook: echo, leaveCommands: ['clear'] }, {}, HOOKED);
  const { see, hook, record } = watch(harness, { hasHooks: true });
  see('> /clear▮');
  hook({ conversation: { id: 'bbbb', kind: 'saved' } });
  see('> ▮');
  expect(record.conversation).toMatchObject({ id: 'bbbb', saved: true, unwatched: false });
  hook({ conversation: { id: null, kind: 'empty' } });
  expect(record.conversation).toMatchObject({ id: null, saved: false });
});

test('a CLI is starting until it is ready and has settled, but not for ever', () => {
  const isReady = ({ screen }, resumed) => !resumed || screen.lines[0] === 'history';
  const start = (saved) => watch(toy({ isReady, settleMs: 700 }), {}, { saved }).see;
  const fresh = start(false);
  expect(fresh('> ▮')).toMatchObject({ state: 'starting', expiresAt: 1700 });
  expect(fresh('sure?\n▮').state).toBe('needs-you');
  expect(fresh('> ▮', {}, 90_000)).toMatchObject({ state: 'starting', expiresAt: 90_700 });

  const see = start(true);
  expect(see('> ▮').state).toBe('starting');
  expect(see('history\n> ▮', {}, 5000)).toMatchObject({ state: 'starting', expiresAt: 5700 });
  expect(see('> ▮', {}, 5700).state).toBe('idle');

  const never = start(true);
  expect(never('> ▮', {}, never('> ▮').expiresAt).state).toBe('idle');
});

test('a CLI that has not confirmed its policy never counts as idle', () => {
  const isReady = ({ screen }) => screen.lines[0] === 'confirmed';
  const { see } = watch(toy({ isReady, readyProvesPolicy: true }));
  expect(see('> ▮', {}, see('> ▮').expiresAt).state).toBe('unknown');
  expect(see('confirmed\n> ▮', {}, 90_000).state).toBe('idle');
});

test.for([
  ['hook', 'title'],
  ['title', 'screen'],
  ['screen', 'title'],
])('a %s adapter that throws is named, and the state comes from the %s', ([adapter, evidence]) => {
  const fail = () => {
    throw new Error('No luck.');
  };
  const { see, hook } = watch(toy({ hook: echo, title, [adapter]: fail }));
  hook({});
  expect(see('busy\n> ▮', { title: 'working' })).toMatchObject({
    state: 'working',
    evidence,
    limitedDetection: `The ${adapter} adapter of Toy failed: No luck.`,
  });
});

test('a spinner between a question and its dialog is not taken for the answer', () => {
  const asking = () => {
    const watched = watch(toy({ hook: echo }), { hasHooks: true });
    watched.hook({ reading: { state: 'needs-you' } });
    return (text, now) => watched.see(`${text}\n> ▮`, { outputAt: 600 }, now).state;
  };
  const answered = asking();
  expect(['busy', 'sure?', 'busy'].map((text) => answered(text, 700))).toEqual([
    'needs-you',
    'needs-you',
    'working',
  ]);
  expect(asking()('busy', 60_000)).toBe('working');
});
