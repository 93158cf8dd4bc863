import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jsonLines } from '@reins/harness-sdk';
import { expect, onTestFinished, test, vi } from 'vitest';
import { observe } from '../adapters.ts';
import { tuiPlugin } from '../tui-plugin.ts';

const SESSIONS = { one: {}, two: {}, child: { parentID: 'one' } };

/** The plugin in a scripted interface. Each step gives what Reins last understood. */
async function start(settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'reins-tui-'));
  const log = join(folder, 'reports');
  writeFileSync(log, '');
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const handlers = {};
  const api = {
    event: { on: (name, handle) => Object.assign(handlers, { [name]: handle }) },
    route: { current: { name: 'home' } },
    state: { ready: true, session: { get: (id) => SESSIONS[id] } },
    ui: { dialog: { open: false } },
    keymap: { dispatchCommand: (name) => Object.assign(api.ui.dialog, { open: name === 'session.list' }) },
    lifecycle: { onDispose() {} },
  };
  await tuiPlugin(api, { hook: `{ cat; echo; } >>'${log}'`, opens: 'new', approvesAll: false, ...settings });

  function look() {
    vi.advanceTimersToNextTimer();
    const last = jsonLines(readFileSync(log, 'utf8')).at(-1);
    const said = last && observe.hook('report', last, []);
    return said && { ...said.reading, id: said.conversation?.id, prompt: said.prompt };
  }
  function emit(name, properties) {
    handlers[name]({ properties });
    return look();
  }
  return {
    look,
    emit,
    status: (sessionID, type) => emit('session.status', { sessionID, status: { type } }),
    show(sessionID) {
      api.route.current = sessionID ? { name: 'session', params: { sessionID } } : { name: 'home' };
      return look();
    },
  };
}

const permission = (sessionID) => ({ id: 'request', sessionID, permission: 'bash', patterns: ['ls'] });

test('the conversation follows the view, but never into a subagent', async () => {
  const { show, status } = await start();
  expect(show('one').id).toBe('one');
  expect(status('child', 'busy')).toEqual({ state: 'working', id: 'one' });
  expect(show('child').id).toBe('one');
  expect(show('two').id).toBe('two');
  expect(show().id).toBe(null);
});

test('a first prompt names its conversation before the view has followed', async () => {
  const { emit, status } = await start();
  emit('message.part.updated', { part: { sessionID: 'one', type: 'text', text: 'hello' } });
  expect(status('one', 'busy')).toEqual({ state: 'working', id: 'one', prompt: 'hello' });
});

test.for(['resume', 'fork'])('a %s is not ready while the start screen shows', async (opens) => {
  const { look, show } = await start({ opens });
  expect(look()).toBeUndefined();
  expect(show('two')).toEqual({ state: 'idle', id: 'two' });
});

test('a pick opens the list and waits', async () => {
  expect((await start({ opens: 'pick' })).look().state).toBe('needs-you');
});

test('a conversation that the user has left still gets attention, until it is interrupted', async () => {
  const { show, status, emit } = await start();
  show('two');
  status('one', 'busy');
  expect(emit('permission.asked', permission('one'))).toEqual({
    state: 'needs-you',
    detail: 'approve bash: ls',
    id: 'two',
  });
  expect(status('one', 'idle').state).toBe('idle');
});

test('with all approved, only a question needs the user', async () => {
  const { status, emit } = await start({ approvesAll: true });
  status('one', 'busy');
  expect(emit('permission.asked', permission('one')).state).toBe('working');
  const question = { id: 'question', sessionID: 'one', questions: [{ question: 'Which?' }] };
  expect(emit('question.asked', question)).toMatchObject({ state: 'needs-you', detail: 'Which?' });
  expect(emit('question.replied', { requestID: 'question' }).state).toBe('working');
});

test('an error lasts until the next turn, and an interrupt is none', async () => {
  const { status, emit } = await start();
  const endWith = (error) => {
    status('one', 'busy');
    emit('session.error', { sessionID: 'one', error });
    return status('one', 'idle');
  };
  expect(endWith({ name: 'APIError', data: { message: 'Refused.' } })).toMatchObject({
    state: 'error',
    detail: 'Refused.',
  });
  expect(endWith({ name: 'MessageAbortedError' }).state).toBe('idle');
});
