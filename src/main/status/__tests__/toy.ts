import { surface } from '../../harness/__tests__/screens.ts';

export const factsOf = (text, more = {}) => ({
  ...surface(text),
  ...{ titleAt: 0, recentTitles: [], outputAt: 1, reports: [], turnsStarted: 0, revision: 0 },
  ...more,
});

/** A CLI whose screen says `busy` or `sure?` when it is not idle, and whose input box follows a `>`. */
export const toy = (observe = {}, input = {}, provider = {}) => ({
  id: 'toy',
  label: 'Toy',
  provider: { resume: () => ({}), ...provider },
  observe: {
    screen: ({ screen }) => ({ state: { busy: 'working', 'sure?': 'needs-you' }[screen.lines[0]] ?? 'idle' }),
    ...observe,
  },
  input: { kind: 'prompt', isComposerEmpty: ({ screen }) => screen.lines.at(-1) === '> ', ...input },
});

export const recordOf = (launch = {}, conversation = {}) => ({
  id: 'session',
  cwd: '/nowhere',
  titles: {},
  conversation: {
    ...{ id: 'aaaa', since: 0, saved: false, origin: { kind: 'new' }, switchedTo: null, unwatched: false },
    ...conversation,
  },
  launch: {
    ...{ id: 'launch', phase: 'running', startedAt: -100_000, cameUp: false, awaitsFirstTurn: false },
    hasHooks: false,
    hooksProblem: null,
    hooks: { heard: false, last: null, prompts: 0, subagents: [], seenSubagents: [], policy: null },
    ...launch,
  },
});
