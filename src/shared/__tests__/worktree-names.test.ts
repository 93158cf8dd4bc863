import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameFrom, worktreeNameProblem } from '../worktree-names.ts';

test('any prompt gives a name that can be used', async () => {
  expect(nameFrom('Fix the login bug, then add tests for it')).toBe('fix-the-login-bug-then');
  expect(nameFrom('?!')).toBe('task');
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 200 }), (prompt) => {
      expect(worktreeNameProblem(nameFrom(prompt))).toBeUndefined();
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test('a name is accepted exactly where git accepts the branch', async () => {
  const pieces = ['a', 'ö', '/', '.', '-', '.lock', '@{', ' ', '$(x)', "'", '*', '\\', 'HEAD'];
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 }), (name) => {
      const { status } = spawnSync('git', ['check-ref-format', '--branch', name], { cwd: '/' });
      expect(worktreeNameProblem(name) === undefined, name).toBe(status === 0);
    }),
    { seed: 7, numRuns: 120 },
  );
});
