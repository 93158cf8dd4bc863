import { expect, test } from 'vitest';
import { Gate } from '../gate.ts';

const gate = new Gate();
const window = { via: 'window', isOurTopFrame: true, origin: 'reins://app', appOrigin: 'reins://app' };
const browser = { via: 'browser', token: gate.browserToken, host: '127.0.0.1:80', origin: undefined };

test.for([
  window,
  browser,
  { ...browser, host: 'localhost:9000', origin: 'http://localhost:9000' },
  { ...browser, host: '[::1]:9000', origin: 'http://[::1]:9000' },
])('admits %o', (credentials) => {
  expect(gate.admit(credentials)).toBe(credentials.via);
});

test.for([
  [{ ...window, isOurTopFrame: false }, /top frame/],
  [{ ...window, origin: 'https://other.test' }, /top frame/],
  [{ ...browser, token: '' }, /token is wrong/],
  [{ ...browser, token: new Gate().browserToken }, /token is wrong/],
  [{ ...browser, host: undefined }, /host name/],
  [{ ...browser, host: '127.0.0.1.other.test' }, /host name/],
  [{ ...browser, origin: 'http://127.0.0.1:81' }, /another origin/],
])('refuses %o', ([credentials, cause]) => {
  expect(() => gate.admit(credentials)).toThrow(cause);
});
