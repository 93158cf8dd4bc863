import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { writeBelow } from '../../../../test/support/transcripts.ts';
import { formatAddress, hostNameProblem, parseAddress } from '../../../shared/address.ts';
import { configuredHosts } from '../config.ts';

test('an address keeps any path, and a full local path is never taken for a remote one', async () => {
  const host = fc.constantFrom('box', 'me@box.example', '[::1]', 'me@[fe80::1]', 'größe', null);
  await fc.assert(
    fc.property(host, fc.string({ unit: fc.constantFrom(...':/[]@ a\n') }), (host, rest) => {
      const place = { host, path: host === null ? `/${rest}` : rest };
      expect(parseAddress(formatAddress(place))).toEqual(place);
      if (host !== null) expect(hostNameProblem(host)).toBeNull();
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test.for(['', '-oX', 'me@-oX', 'a b', 'a;b', '$(a)', 'a\n', 'a%h', '*'])('%j is not a host', (host) => {
  expect(hostNameProblem(host)).toContain('is not a host');
});

test('aliases come from the config and what it includes, without patterns or comments', async () => {
  const home = mkdtempSync(join(tmpdir(), 'reins-ssh-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  expect(await configuredHosts(home)).toEqual([]);
  writeBelow(
    home,
    '.ssh/config',
    '\uFEFFHost first *.wild !not # nor\r\n  HostName other\r\n# Host old\r\nINCLUDE=d/* missing "~/my hosts"\r\nhost = last',
  );
  writeBelow(home, '.ssh/d/b', 'Host\tb first\nInclude config');
  writeBelow(home, '.ssh/d/a', 'Host "a"');
  writeBelow(home, 'my hosts', 'Host größe');
  expect(await configuredHosts(home)).toEqual(['first', 'a', 'b', 'größe', 'last']);
});
