import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitWords } from '../../../shared/shell-words.ts';
import { isAllowed, suggestionFrom, warningOf } from '../commands.ts';

const ALLOWED = ['git status', 'ls', 'git push'];

test.for(['git status', 'git  status --short', `ls "a b" 'c;d' é`, 'git push origin main'])(
  '%s is allowed',
  (command) => {
    expect(isAllowed(command, ALLOWED)).toBe(true);
  },
);

test.for([
  ...[
    'git status; id',
    'git status && id',
    'git status | sh',
    'git status\nid',
    'git status & id',
    'ls >a',
    'ls <(id)',
  ],
  ...['ls $(id)', 'ls `id`', 'ls "$(id)"', 'ls $HOME', 'ls *', "ls 'a", 'ls \\; id', 'ls # x'],
  ...['git statusx', 'lsof', 'X=1 ls', 'git', 'git push --force', 'git push origin +main'],
])('%j is not', (command) => {
  expect(isAllowed(command, ALLOWED)).toBe(false);
});

test('whatever is allowed is, to bash, one command with the very words that were compared', async () => {
  const pieces = fc.constantFrom(
    ...` a é ' " ; & | $ \` ( ) < > \\ * ~ # { } = ! \n \t`.split(' '),
    ' ',
    ' ',
    'b',
  );
  const samples = await fc.sample(fc.array(pieces, { maxLength: 8 }), { seed: 9, numRuns: 20_000 });
  const commands = Array.from(samples, (parts) => `show ${parts.join('')}`);
  const allowed = [...new Set(commands.filter((command) => isAllowed(command, ['show'])))];
  const input = `show() { for word; do printf '<%s>' "$word"; done; echo; }\n${allowed.join('\n')}\n`;
  const words = allowed.map((command) =>
    splitWords(command)
      .slice(1)
      .map((word) => `<${word}>`)
      .join(''),
  );
  expect(allowed.length).toBeGreaterThan(100);
  expect(execFileSync('bash', { input, encoding: 'utf8' })).toBe(`${words.join('\n')}\n`);
});

test('destructive commands are marked, however they are spelled or chained', () => {
  const marked = [
    'rm -rf x',
    '/bin/rm x',
    'cd a && r"m" x',
    'ls | xargs rm',
    'find . -delete',
    'git -C a reset --hard',
    'git push -f',
    'git push --force-with-lease',
    'git checkout -- .',
    'git clean -fd',
  ];
  const unmarked = [
    'npm run format',
    'git push origin fix-f',
    'git checkout main',
    'cat rm.txt',
    'ls firm',
    'git branch',
  ];
  expect(marked.filter((command) => !warningOf(command))).toEqual([]);
  expect(unmarked.filter(warningOf)).toEqual([]);
});

test('a suggestion is one line with nothing that a terminal would act on', async () => {
  expect(suggestionFrom('Here:\n```sh\n$ ls \\\n  -l\n```\nDone.')).toEqual({
    command: 'ls  -l',
    warning: null,
  });
  expect(suggestionFrom('for f in *; do\n  rm "$f"\ndone\n')).toEqual({
    command: 'for f in *; do rm "$f"; done',
    warning: 'Destructive: it deletes files. The model gave 3 lines, which are joined here.',
  });
  await fc.assert(
    fc.property(
      fc.string({
        unit: fc.oneof(
          fc.string({ unit: 'binary-ascii', maxLength: 1 }),
          fc.constantFrom('\x9b', '\u202e', '\x85'),
        ),
      }),
      (text) => {
        expect(suggestionFrom(`ls ${text}`).command).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      },
    ),
    { seed: 9 },
  );
});
