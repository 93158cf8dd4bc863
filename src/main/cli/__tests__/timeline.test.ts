import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { timelineAsMarkdown } from '../timeline.ts';

test("an agent's words can pass for neither markup nor an entry", async () => {
  const pieces = [
    '`',
    '```',
    '\n',
    '\r',
    '\r\n',
    ' ',
    '\t',
    '- a',
    '# b',
    '<i>',
    '[c](d)',
    '*e*',
    '\\',
    '\x1b[2J',
    '~~~',
  ];
  const words = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 });
  const session = { id: 'a', title: 'b', harness: 'c', host: null, cwd: '/', policy: 'ask', state: 'idle' };
  await fc.assert(
    fc.property(words, words, (text, note) => {
      const entry = { at: 0, until: null, kind: 'approval', turn: null, outcome: 'denied', text, note };
      const markdown = timelineAsMarkdown({ session, usage: null, gaps: [], entries: [entry, entry] });
      expect(markdown).not.toContain('\x1b');
      const html = new MarkdownIt({ html: true }).render(markdown);
      const tags = html.match(/<\w+/g).filter((tag) => !['<p', '<pre', '<code'].includes(tag));
      expect(tags.join('')).toBe('<h1<ul<li<li<h2<ul<li<li');
      expect(html.match(/<code/g)).toHaveLength(6);
    }),
    { seed: 6, numRuns: 200 },
  );
});
