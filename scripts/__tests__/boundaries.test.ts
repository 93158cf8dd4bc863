import { spawnSync } from 'node:child_process';
import { describe, expect } from 'vitest';
import { test } from '../../test/support/vitest.ts';
import { ROOT } from '../command.mjs';
import { strayHarnessIds } from '../harness-ids.mjs';
import { forbiddenImports } from '../import-rules.mjs';

const check = (root) =>
  spawnSync(process.execPath, [`${ROOT}/scripts/check-boundaries.mjs`, root], { encoding: 'utf8' });

test('this repository keeps its import rules, and names no harness outside its folder and the roster', () => {
  expect(check(ROOT)).toMatchObject({ stderr: '', status: 0 });
});

test('the check fails on a tree that breaks them, and names each file', ({ world }) => {
  world.write('src/main/harness/acme/registration.ts', "export const id = 'acme';");
  world.write('src/renderer/a.ts', "import 'node:fs';");
  world.write('packages/harness-sdk/src/b.ts', 'export const isAcmeSession = true;');
  const { status, stderr } = check(world.home);
  expect(status).toBe(1);
  expect(stderr.trim().split('\n').sort()).toEqual([
    'packages/harness-sdk/src/b.ts mentions the harness "acme".',
    'src/renderer/a.ts may not import node:fs.',
  ]);
});

describe('imports', () => {
  test.for([
    ['packages/harness-sdk/src/a.ts', 'zod'],
    ['src/shared/a.ts', 'node:fs'],
    ['src/shared/a.ts', '../main/compose.ts'],
    ['src/shared/terminal/a.ts', '@xterm/headless'],
    ['src/main/harness/one/a.ts', 'node:child_process'],
    ['src/main/harness/one/a.ts', '../one-more/a.ts'],
    ['src/main/keeper/a.ts', '../store/a.ts'],
    ['src/main/keeper/a.ts', '@reins/harness-sdk'],
    ['src/main/launch/a.ts', '../harness/registry.ts'],
    ['src/main/launch/a.ts', '../keeper/main.ts'],
    ['src/main/launch/a.ts', 'electron'],
    ['src/main/launch/a.ts', 'node-pty'],
    ['src/main/compose.ts', './harness/one/a.ts'],
    ['src/main/cli/a.ts', '../compose.ts'],
    ['src/main/cli/a.ts', '../../shared/api.ts'],
    ['src/main/system/a.ts', '../store/a.ts'],
    ['src/renderer/sidebar/a.tsx', '@xterm/xterm'],
    ['src/renderer/a.tsx', 'fs'],
    ['src/renderer/a.tsx', '../../test/support/world.ts'],
  ])('%s may not import %s', ([path, specifier]) => {
    expect(forbiddenImports(path, `import { a } from '${specifier}';`)).toHaveLength(1);
  });

  test.for([
    ['src/shared/terminal/a.ts', "import type { A } from '@xterm/headless';"],
    ['src/main/harness/one/a.ts', "import { a } from './b.ts';"],
    ['src/main/launch/a.ts', "import { a } from '../keeper/protocol.ts';"],
    ['src/main/cli/a.ts', "import { a } from '../system/a.ts';"],
    ['src/main/compose.ts', "import { a } from './harness/registry.ts';"],
    ['src/renderer/terminal/a.tsx', "import { A } from '@xterm/xterm';"],
    ['src/shared/__tests__/a.test.ts', "import 'node:fs';"],
  ])('%s may say %s', ([path, text]) => {
    expect(forbiddenImports(path, text)).toEqual([]);
  });

  test.for([
    "import type { A } from 'electron';",
    "export * from 'electron';",
    "export { a } from 'electron';",
    "await import('electron');",
    "type A = import('electron').App;",
    "require('electron');",
  ])('%s is an import', (text) => {
    expect(forbiddenImports('src/main/store/a.ts', text)).toHaveLength(1);
  });
});

test.for([
  ['src/main/launch/a.ts', 'env.ACME_HOME', 1],
  ['src/main/harness/other/a.ts', '// Like Acme.', 1],
  ['src/main/launch/a.ts', "id === 'shell'", 1],
  ['src/main/launch/a.ts', 'shell.openExternal(url); // not the login shell', 0],
  ['src/main/harness/registry.ts', "import { acme } from './acme/registration.ts';", 0],
])('in %s, %s mentions %i harnesses', ([path, text, count]) => {
  expect(strayHarnessIds(path, text, ['acme', 'shell'])).toHaveLength(count);
});
