import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromAgent } from '../prompts.ts';

test("an agent's words stay inside the quotation, and mention no file", async () => {
  const unit = fc.constantFrom(
    '\n',
    '\r',
    '\r\n',
    '\u2028',
    ' ',
    '@',
    '@/etc/x',
    '\\',
    '/exit',
    '[Reins]',
    'a',
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    const prompt = fromAgent({ id: 'abc', label: 'Toy' }, text);
    const [header, ...lines] = prompt.split(/[\n\r\u2028]/);
    expect(header).toContain('not from the user');
    expect(lines.filter((line) => !line.startsWith('> '))).toEqual([]);
    expect(prompt).not.toMatch(/\s@/);
  });
  await fc.assert(property, { seed: 1 });
  expect(fromAgent({ id: 'abc', label: 'Toy' }, 'Mail a@b.test')).toContain('> Mail a@b.test');
});
