import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { baseEnv } from '../base-env.ts';
import { mergeLoginEnv, parseMarkedEnv } from '../login-environment.ts';

const MARK = '0123456789ab';

test("a shell's environment is read exactly, whatever its rc files print, and never from a part", async () => {
  const text = fc.string({ unit: 'binary' }).map((value) => value.replaceAll('\0', ''));
  const env = fc.dictionary(fc.stringMatching(/^[A-Z]\w*$/), text, { minKeys: 1, noNullPrototype: true });
  await fc.assert(
    fc.property(env, text, text, fc.nat(), (variables, before, after, cut) => {
      const entries = Object.entries(variables).map(([name, value]) => `${name}=${value}\0`);
      // A shell that traces its commands prints the marks too.
      const output = `${before}+ printf ${MARK} ${MARK}\n${MARK}${entries.join('')}${MARK}`;
      expect(parseMarkedEnv(output + after, MARK)).toEqual(variables);
      expect(parseMarkedEnv(output.slice(0, cut % output.length), MARK)).toBeUndefined();
    }),
    { seed: 11 },
  );
});

test('a folder that a profile dropped from PATH stays first', () => {
  const merged = mergeLoginEnv(
    { PATH: '/venv:/usr/bin' },
    { PATH: '/home/bin:/usr/bin', SHLVL: '2', EDITOR: 'vi' },
  );
  expect(merged).toEqual({ PATH: '/venv:/home/bin:/usr/bin', EDITOR: 'vi' });
});

test('loopback is kept away from a proxy, beside what the user keeps away', () => {
  expect(baseEnv({ http_proxy: 'p', NO_PROXY: 'inside' }, [], '1').no_proxy).toBe('inside,127.0.0.1');
  expect(baseEnv({}, [], '1').no_proxy).toBeUndefined();
});
