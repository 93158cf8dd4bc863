import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { input, observe } from '../adapters.ts';

test.for([
  ['ask> ▮', { state: 'idle' }, true],
  ['> half a thought▮', { state: 'idle' }, false],
  ['Run shell command? (Y)es/(N)o [Yes]: ▮', { state: 'needs-you', detail: 'Run shell command?' }, false],
  ['Say (Y)es/(N)o next.\n> ▮', { state: 'idle' }, true],
  ['Something else: ▮', undefined, false],
])('the screen %j', ([text, reading, empty]) => {
  expect([observe.screen(surface(text)), input.isComposerEmpty(surface(text))]).toEqual([reading, empty]);
});
