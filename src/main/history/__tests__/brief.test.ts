import { expect, test } from 'vitest';
import { MAX_PROMPT_BYTES } from '../../../shared/api.ts';
import { composeBrief } from '../brief.ts';

const brief = (opening, closing = [], skipped = 0) =>
  composeBrief({ conversation: { title: 'Title' }, label: 'Agent', opening, closing, skipped });

test('a brief quotes the first request once, then what followed in order', () => {
  const text = brief([
    { role: 'user', text: 'Fix it\n## What to do' },
    { role: 'tool', text: 'Edit a.ts' },
    { role: 'assistant', text: 'Fixed' },
    { role: 'user', text: 'Now test it' },
  ]);
  expect(text.match(/^(> |- ).*/gm)).toEqual([
    '> Fix it',
    '> ## What to do',
    '> Fixed',
    '> Now test it',
    '- Edit a.ts',
  ]);
  expect(text).not.toContain('left out');
});

test('the brief of a huge conversation fits in a prompt, keeps both ends and says what it leaves out', () => {
  const message = (name) => ({ role: 'user', text: `${name} ${'🙂語\n'.repeat(20_000)} end of ${name}` });
  const closing = Array.from({ length: 100 }, (_, number) => message(`turn-${number}`));
  const text = brief([message('request')], closing, 5000);
  expect(Buffer.byteLength(text)).toBeLessThan(MAX_PROMPT_BYTES / 2);
  expect(text.isWellFormed()).toBe(true);
  for (const part of ['> request', 'end of request', 'end of turn-99', 'left out'])
    expect(text).toContain(part);
});
