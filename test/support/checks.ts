import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.ts';

/** Prints SARIF with an error for each line of its files that holds `BAD`, and a warning for each with `ODD`. */
const LINT = String.raw`#!/bin/sh
awk 'BEGIN { printf "{\"runs\":[{\"results\":[" }
/BAD|ODD/ {
  printf "%s{\"ruleId\":\"word\",\"level\":\"%s\",\"message\":{\"text\":\"Found %s\"},", found++ ? "," : "", /BAD/ ? "error" : "warning", $0
  printf "\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"%s\"},\"region\":{\"startLine\":%d}}}]}", FILENAME, FNR
}
END { print "]}]}"; exit found > 0 }' "$@"
`;

export const WORD_CHECK = { name: 'lint', command: ['./lint'], format: 'sarif', files: ['*.txt'] };

export const ESLINT_CHECK = {
  name: 'eslint',
  command: [process.execPath, join(ROOT, 'node_modules/eslint/bin/eslint.js'), '--format', 'json'],
  format: 'eslint',
};

/** Gives a project the program of `WORD_CHECK`, a config for ESLint, and these settings, which are not trusted yet. */
export function writeChecks(folder, settings = {}) {
  mkdirSync(join(folder, '.reins'), { recursive: true });
  writeFileSync(join(folder, 'lint'), LINT);
  chmodSync(join(folder, 'lint'), 0o755);
  writeFileSync(
    join(folder, 'eslint.config.mjs'),
    "export default [{ rules: { 'no-debugger': 'error' } }];\n",
  );
  writeFileSync(join(folder, '.reins/config.json'), JSON.stringify({ checks: [WORD_CHECK], ...settings }));
}

export async function addCheckedProject({ project, reins }, settings) {
  writeChecks(project, settings);
  await reins('project', 'add', '.');
  await reins('project', 'trust', '--yes');
}

export const checksOf = async ({ reins }, id) => JSON.parse(await reins('checks', 'status', id, '--json'));
