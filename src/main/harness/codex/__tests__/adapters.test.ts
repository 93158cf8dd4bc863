import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { surface } from '../../__tests__/screens.ts';
import { input, observe } from '../adapters.ts';
import { override } from '../overrides.ts';

test.for([
  [
    'the model upgrade',
    '  Meet a model\n› 1. Try new model\n  2. Use existing model\n  enter/esc confirm · ^c quit▯',
  ],
  ['the update menu', '  Update available!\n› ▯1. Update now\n  2. Skip\n  Press enter to continue'],
  [
    'the resume list',
    ' Resume a previous session\n  › 3s ago  Fix it\n enter resume   esc exit   ^c exit\n ^o comfy▯',
  ],
  [
    'the lock screen',
    '› hello\n  This conversation is open in another app\n   r retry   f fork   ←/esc command center▯',
  ],
])('%s needs the user and takes no input', ([, text]) => {
  expect(observe.screen(surface(text)).state).toBe('needs-you');
  expect(input.isComposerEmpty(surface(text))).toBe(false);
});

test('an answer that reads like a dialog is idle', () => {
  const screen = surface(
    '• Proceed? Press enter to confirm or esc to cancel\n› ▮«Ask Codex to do anything»\n  ? for shortcuts',
  );
  expect([observe.screen(screen), input.isComposerEmpty(screen)]).toEqual([{ state: 'idle' }, true]);
  expect(input.isComposerEmpty(surface('› ▮\n  a second line'))).toBe(false);
});

test('the title gives the state, the start of the id and the name', () => {
  const prefix = '01a2d721-4cf6-7972-9f26-984ca';
  expect(observe.title(`[ . ] Action Required | ${prefix}... | a | b`)).toEqual({
    reading: { state: 'needs-you' },
    conversationPrefix: prefix,
    name: 'a | b',
  });
  expect(observe.title(`⠋ ${prefix}... | ${prefix}9170b61`)).toMatchObject({
    reading: { state: 'working' },
    name: undefined,
  });
  expect(observe.title('something else')).toBeUndefined();
});

test('an override is TOML that reads back as its value', async () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom('"', '\\', '\n', '\x7f', '=', ':'),
      fc.string({ unit: 'binary', maxLength: 1 }),
    ),
  });
  const value = fc.dictionary(text, fc.oneof(text, fc.boolean(), fc.array(fc.record({ text }))));
  await fc.assert(
    fc.property(value, (table) => {
      expect(parse(override('key', table)[1]).key).toEqual(table);
    }),
    { seed: 19 },
  );
});
