import { expect, test, vi } from 'vitest';
import { loadRecording } from '../../../../test/support/recordings.ts';
import { PALETTES } from '../../../shared/terminal/palettes.ts';
import { Mirror } from '../../keeper/mirror.ts';
import { recordConversation } from '../../launch/choose-conversation.ts';
import { Observer } from '../../status/observer.ts';
import { HARNESS_REGISTRATIONS } from '../registry.ts';

/** The keeper reports once output has paused for about this long. */
const SETTLE_MS = 30;

/** Plays a recording through a real mirror and observer, and gives the states in order and at each mark. */
function replay(name, { reports }) {
  const { cli, cols, rows, events } = loadRecording(name);
  const harness = HARNESS_REGISTRATIONS.find(({ id }) => id === cli);
  const hooks = { heard: false, last: null, prompts: 0, subagents: [], seenSubagents: [], policy: null };
  const record = {
    titles: {},
    conversation: recordConversation(harness, { kind: 'pick' }, 0),
    // Long ago, so that the grace for a slow start is over.
    launch: { startedAt: -60_000, awaitsFirstTurn: false, hasHooks: true, hooksProblem: null, hooks },
  };
  const observer = new Observer(harness, record);
  const mirror = new Mirror({ cols, rows }, PALETTES.dark, () => {});
  const states = [];
  const marks = {};
  let outputAt = 0;

  vi.useFakeTimers();
  for (const [index, { at, output, hook, mark }] of events.entries()) {
    vi.setSystemTime(at);
    if (hook) observer.hook({ event: hook.hook_event_name, payload: hook, at });
    if (output) {
      mirror.write(output);
      outputAt = at;
    }
    if (output && events[index + 1]?.at - at < SETTLE_MS) continue;
    const { title, titleAt } = mirror;
    const facts = {
      ...{ title, titleAt, outputAt, screen: mirror.screen(), recentTitles: [], foreground: 'launched' },
      reports: reports ? mirror.reports.list() : [],
      turnsStarted: reports ? mirror.reports.turnsStarted : 0,
    };
    const { state } = observer.assess(facts, at);
    if (mark) marks[mark] = { state, canSend: harness.input.isComposerEmpty(facts) };
    if (marks.ready && state !== states.at(-1)) states.push(state);
  }
  vi.useRealTimers();
  return { states, marks };
}

const cases = (...names) =>
  ['claude', 'codex'].flatMap((cli) =>
    names.flatMap((name) => [true, false].map((reports) => [`${cli}-${name}`, reports])),
  );

test.for(cases('subagent-47', 'subagent-200', 'long-inline', 'long-alternate'))(
  '%s is one unbroken turn (with reports: %s)',
  ([name, reports]) => {
    const { states, marks } = replay(name, { reports });
    expect(states).toEqual(['idle', 'working', 'idle']);
    expect([marks.ready.canSend, marks.end.canSend]).toEqual([true, true]);
  },
);

test.for(cases('permission-escape'))(
  '%s needs the user, then is idle (with reports: %s)',
  ([name, reports]) => {
    const { marks } = replay(name, { reports });
    expect(marks).toMatchObject({ dialog: { state: 'needs-you', canSend: false }, end: { state: 'idle' } });
  },
);
