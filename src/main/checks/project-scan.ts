import { hash } from 'node:crypto';
import { relative, resolve } from 'node:path';
import { bySeverity } from '../../shared/checks.ts';
import type { Scan, ScanScope } from '../../shared/checks-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Checker } from '../../shared/settings.ts';
import type { Vault } from '../checkpoints/vault.ts';
import { isInside } from '../projects/folders.ts';
import { inCopy } from './copies.ts';
import { filesFor, type Ground, scan } from './scanner.ts';

/** Each script prints the tree that holds the files, unless the folder has them just so, and then their names. */
const PRELUDE = `git rev-parse --git-dir >/dev/null || exit
prefix=$(git rev-parse --show-prefix)
head=$(git rev-parse -q --verify HEAD) || head=$(git hash-object -t tree /dev/null)
names() { git diff -z --name-only --relative --no-renames --ignore-submodules=all --diff-filter=d "$@" --; }
from() { git diff --quiet --no-ext-diff --relative "$1" -- || printf %s "$1:$prefix"; printf '\\0'; }`;
const CHANGED = `names "$head" && git ls-files -z --others --exclude-standard`;

const SCRIPTS = {
  changed: `printf '\\0'; ${CHANGED}`,
  staged: `tree=$(git write-tree) && from "$tree" && names --cached "$head"`,
  diff: `git rev-parse --end-of-options "$1" -- >/dev/null 2>&1 || exit 0
case $1 in *..*) last=\${1##*..}; from "\${last:-HEAD}";; *) printf '\\0';; esac; names "$1"`,
};

async function filesIn(
  vault: Vault,
  cwd: string,
  scope: ScanScope,
): Promise<{ tree: string; files: string[] }> {
  const { machine, root } = vault;
  if (scope.kind !== 'files') {
    const args = scope.kind === 'diff' ? [scope.range] : [];
    const output = await vault.inRepository(`${PRELUDE}\n${SCRIPTS[scope.kind]}`, args);
    const [tree, ...files] = output.toString().split('\0').slice(0, -1);
    if (tree === undefined)
      throw new ReinsError('invalid', `The repository has no commit or range "${args[0]}".`);
    return { tree, files: files.filter((path) => !path.endsWith('/')) };
  }
  const files: string[] = [];
  for (const path of scope.paths) {
    const found = await machine.resolve(resolve(cwd, path));
    if (!found || found.isFolder || !isInside(root, found.path))
      throw new ReinsError('invalid', `${path} is not a file in ${root}.`);
    files.push(relative(root, found.path));
  }
  return { tree: '', files };
}

/** Runs every checker on some of a folder's files, as the index or a commit has them if that is what was asked. */
export async function scanProject(
  vault: Vault,
  cwd: string,
  checkers: readonly Checker[],
  scope: ScanScope,
): Promise<Scan> {
  const { tree, files } = await filesIn(vault, cwd, scope);
  async function run(ground: Ground): Promise<Scan> {
    const result: Scan = { files, findings: [], failures: [] };
    const outcomes = checkers.map((checker) => {
      const own = filesFor(checker, files);
      return own.length > 0 ? scan(ground, checker, own) : { findings: [] };
    });
    for (const [at, outcome] of (await Promise.all(outcomes)).entries()) {
      if ('findings' in outcome) result.findings = result.findings.concat(outcome.findings);
      else result.failures.push({ checker: checkers[at]?.name ?? '', message: outcome.failure });
    }
    result.findings.sort(bySeverity);
    return result;
  }
  return tree && files.length > 0
    ? inCopy(vault, { tree }, run)
    : run({ machine: vault.machine, cwd: vault.root });
}

export async function fingerprint(vault: Vault): Promise<string> {
  const script = `${PRELUDE}\n{ ${CHANGED}; } | xargs -0 cksum -- /dev/null 2>/dev/null; :`;
  return hash('sha1', await vault.inRepository(script));
}
