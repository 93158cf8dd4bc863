import { expect, test } from 'vitest';
import { explainFailure } from '../failures.ts';

const ASKED = 'debug1: Authentications that can continue: publickey\r\n';
const JUMPED = `${ASKED}Authenticated to jump ([127.0.0.1]:22) using "publickey".\r\n`;

test.for([
  ['network', 'debug1: Connecting\r\nssh: connect to host box port 22: Network is unreachable\r\n'],
  ['network', 'Connection timed out during banner exchange\r\n'],
  ['behind-jump', `${JUMPED}channel 0: open failed: connect failed: Connection refused\r\n`],
  ['dropped', `${JUMPED}${ASKED}Connection closed by UNKNOWN port 65535\r\n`],
  ['final', `${ASKED}me@jump: Permission denied (publickey).\r\nConnection closed by UNKNOWN port 65535\r\n`],
  ['final', 'config: line 3: Bad configuration option: hots\r\n'],
])('how soon to try again: %s after %j', ([kind, log]) => {
  expect(explainFailure('box', log).kind).toBe(kind);
});
