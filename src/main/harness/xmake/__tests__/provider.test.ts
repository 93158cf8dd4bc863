import { composeLaunch } from '@reins/harness-sdk';
import { expect, test } from 'vitest';
import { xmake } from '../registration.ts';

test('a prompt that looks like a flag comes after the flags have ended', () => {
  const { args } = composeLaunch(xmake, {
    conversation: { kind: 'new', id: 'one' },
    policy: 'unrestricted',
    model: 'small',
    prompt: '-x',
  });
  expect(args).toEqual(['--model', 'small', '--', '-x']);
});
