import { join } from 'node:path';
import type { Checker } from '../../shared/settings.ts';
import { type Machine, runScript } from '../machines/machine.ts';

/** A checker is suggested where its `sign`, a line of `sh`, succeeds and its program is installed. Neither is run. */
const KNOWN: readonly (Checker & { sign: string })[] = [
  {
    name: 'eslint',
    command: ['node_modules/.bin/eslint', '--format', 'json', '--no-warn-ignored'],
    format: 'eslint',
    sign: 'ls eslint.config.*',
  },
  {
    name: 'biome',
    command: [
      'node_modules/.bin/biome',
      'lint',
      '--reporter=sarif',
      '--no-errors-on-unmatched',
      '--max-diagnostics=none',
    ],
    format: 'sarif',
    sign: 'ls biome.json*',
  },
  {
    name: 'types',
    command: ['node_modules/.bin/tsc', '--noEmit'],
    files: ['*.{ts,tsx,mts,cts}'],
    when: 'stop',
    sign: 'ls tsconfig.json',
  },
  ...['.venv/bin/ruff', 'ruff'].map((program) => ({
    name: 'ruff',
    command: [program, 'check', '--output-format', 'json', '--force-exclude'],
    format: 'ruff' as const,
    sign: 'ls ruff.toml || ls .ruff.toml || ls pyproject.toml',
  })),
  {
    name: 'shipmoor',
    command: ['shipmoor', 'scan', '--changed', '--json'],
    format: 'shipmoor',
    passFiles: false,
    sign: 'true',
  },
  { name: 'vet', command: ['go', 'vet', './...'], files: ['*.go'], when: 'stop', sign: 'ls go.mod' },
  {
    name: 'cargo',
    command: ['cargo', 'check', '--quiet'],
    files: ['*.rs'],
    when: 'stop',
    sign: 'ls Cargo.toml',
  },
];

export async function suggestCheckers(machine: Machine, root: string): Promise<Checker[]> {
  const tests = KNOWN.map(({ sign }, at) => `if { ${sign}; } >/dev/null 2>&1; then echo ${at}; fi`);
  const signs = (await runScript(machine, tests.join('\n'), [], { cwd: root })).toString().split('\n');
  await machine.login.settled();
  const found: Checker[] = [];
  for (const [at, { sign: _, ...checker }] of KNOWN.entries()) {
    const [program = ''] = checker.command;
    if (!signs.includes(`${at}`) || found.some(({ name }) => name === checker.name)) continue;
    if (
      await machine.findProgram(program.includes('/') ? join(root, program) : program, machine.login.env.PATH)
    )
      found.push(checker);
  }
  return found;
}
