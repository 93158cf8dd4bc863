import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { disarm } from '../front-matter.ts';

/** As the laxest CLI would read it: up to the next three dashes, wherever they are. */
const frontOf = (text) => parse(/^---\n(.*?)---/s.exec(text)[1]);

test('what describes or restricts is kept, and what grants is named and left out', () => {
  const file =
    '---\r\ndescription: >\r\n  Checks\r\n  things\r\ntools: [Read]\r\n"allowed-tools": Bash\r\n' +
    'permissionMode: bypassPermissions\r\nhooks:\r\n  Stop: []\r\n---\r\nBody\r\n';
  const { text, removed } = disarm(file, 'check');
  expect(frontOf(text)).toEqual({ name: 'check', description: 'Checks things\n', tools: ['Read'] });
  expect(text).toMatch(/---\nBody\n$/);
  expect(removed).toEqual(['allowed-tools', 'permissionMode', 'hooks']);
});

test('a table of tools is left out, and a description that is not quite YAML is kept', () => {
  expect(disarm('---\ntools: {bash: true}\n---\n', 'a').removed).toEqual(['tools']);
  const { text } = disarm('---\ndescription: Use when: always\nallowed-tools: Bash\n---\n', 'a');
  expect(frontOf(text)).toEqual({ name: 'a', description: 'Use when: always' });
});

test('no arrangement of front matter gets a granting key through', async () => {
  const pieces = ['---', '---js', '\n', '\n', '\r', '\u2028', ' ', '"', 'description: ', '<<: ', '{', '}'];
  const file = fc.array(fc.constantFrom(...pieces, 'allowed-tools: Bash', 'hooks: x'), { maxLength: 14 });
  await fc.assert(
    fc.property(file, fc.boolean(), (parts, framed) => {
      const text = framed ? `---\n${parts.join('')}\n---\n` : parts.join('');
      expect(['name', 'description']).toEqual(
        expect.arrayContaining(Object.keys(frontOf(disarm(text, 'a').text))),
      );
    }),
    { seed: 5, numRuns: 500 },
  );
});
