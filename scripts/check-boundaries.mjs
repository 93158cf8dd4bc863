// Usage: node scripts/check-boundaries.mjs [root]. Checks imports, and that each harness stays in its folder.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './command.mjs';
import { harnessIds, strayHarnessIds } from './harness-ids.mjs';
import { forbiddenImports } from './import-rules.mjs';

const root = process.argv[2] ?? ROOT;
const paths = globSync('{src,packages/*/src}/**/*.{ts,tsx,css,html,json,sh}', { cwd: root });
const ids = harnessIds(paths);

const problems = paths.flatMap((path) => {
  const text = readFileSync(join(root, path), 'utf8');
  return [...forbiddenImports(path, text), ...strayHarnessIds(path, text, ids)];
});
if (ids.length === 0) problems.push('No harness was found in src/main/harness.');

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
