import { spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as sdk from '@reins/harness-sdk';
import { expect, onTestFinished, test } from 'vitest';
import { withHarnessTables } from '../../scripts/harness-tables.mjs';
import { HARNESS_REGISTRATIONS } from '../../src/main/harness/registry.ts';
import { ROOT } from '../support/paths.ts';

const AUTHORING = ['docs/harness-authoring.md', 'docs/harness-sdk.md', 'skills/harness-authoring/SKILL.md'];
const read = (path) => readFileSync(join(ROOT, path), 'utf8');

test('the harness tables are those of the roster ("npm run docs" rewrites them)', () => {
  const page = read('docs/harnesses.md');
  expect(page).toBe(withHarnessTables(page, HARNESS_REGISTRATIONS));
});

test('the examples in the guide, the reference and the skill compile', () => {
  mkdirSync(join(ROOT, '.runtime'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.runtime/examples-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const page of AUTHORING) {
    const examples = [...read(page).matchAll(/^```ts\n(.*?)^```$/gms)];
    expect(examples.length, page).toBeGreaterThan(0);
    for (const [index, [, source]] of examples.entries()) {
      writeFileSync(join(folder, `${page.replaceAll('/', '-')}-${index + 1}.ts`), source);
    }
  }
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '../../tsconfig.base.json', include: ['.'] }),
  );
  const { status, stdout } = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), ['-p', folder], {
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test('the reference names every function and constant of the SDK', () => {
  const reference = read('docs/harness-sdk.md');
  expect(Object.keys(sdk).filter((name) => !new RegExp(`\`${name}\\b`).test(reference))).toEqual([]);
});

test('links between pages lead somewhere', () => {
  const broken = globSync(['*.md', 'docs/*.md', 'skills/*/*.md'], { cwd: ROOT }).flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
