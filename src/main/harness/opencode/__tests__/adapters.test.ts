import { composeLaunch } from '@reins/harness-sdk';
import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { opencode } from '../registration.ts';

const { input, discovery } = opencode;
const box = (text, mode = 'Build · m1') => `\n  ┃\n  ┃  ${text}\n  ┃\n  ┃  ${mode}\n  ╹▀▀▀▀▀▀`;

test.for([
  ['blank', true, box('▮')],
  ['showing its placeholder', true, box('▮Ask anything… "Fix broken tests"')],
  ['beside the side panel', true, box(`▮${' '.repeat(80)}Context`)],
  ['holding a draft', false, box('draft▮')],
  ['holding a draft after the cursor', false, box('▮draft')],
  ['holding blank lines', false, box('\n  ┃  ▮')],
  ['in shell mode', false, box('▮', 'Shell')],
  ['under a menu', false, `     ▮Search\n${box('')}`],
])('the input box %s is empty: %s', ([, isEmpty, screen]) => {
  expect(input.isComposerEmpty(surface(screen))).toBe(isEmpty);
});

test.for([
  [' /new', 'Task:  /new'],
  [':q', 'Task: :q'],
  ['exit the loop', 'exit the loop'],
  ['see @file', 'see @file '],
])('%j is typed as %j', ([text, typed]) => {
  expect(input.literal(text)).toBe(typed);
});

test('the roles are the agents that a user can talk to', () => {
  const listing = 'build (primary)\n  [\n  {}\n]\nexplore (subagent)\ntitle (primary)\nmy critic (all)\n';
  expect(discovery.roles.read(listing, false)).toBeUndefined();
  expect(discovery.roles.read(listing, true)).toEqual(['build', 'my critic']);
});

test('an account is refused until a model says whose it is', () => {
  const request = {
    conversation: { kind: 'new', id: 'one' },
    policy: 'ask',
    auth: { baseUrl: 'http://localhost' },
  };
  for (const model of [undefined, 'bare'])
    expect(() => composeLaunch(opencode, { ...request, model })).toThrow('provider/model');
});
