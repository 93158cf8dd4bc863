import { ReinsError } from '../../shared/errors.ts';
import type { StartOptions } from '../system/start-process.ts';

/**
 * All that a login shell is ever given. It has no backslash, `!` or newline, so fish, the C shells and nu read
 * it as `sh` does. `read` takes no byte beyond the line, so the rest of the input is the program's.
 */
export const BOOTSTRAP = `exec /bin/sh -c 'IFS= read -r reins_line && eval "$reins_line"'`;

/** Defines what `quote` and `execText` rely on. */
export const PRELUDE = [
  `reins_nl=$(printf '\\n.')`,
  `reins_nl=\${reins_nl%.}`,
  `reins_names=$(env | LC_ALL=C sed -n 's/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p')`,
].join('; ');

/** One `sh` word, on one line. */
export function quote(text: string): string {
  if (text.includes('\0')) throw new ReinsError('invalid', 'An argument cannot hold a NUL byte.');
  return `'${text.replace(/['\n]/g, (found) => (found === "'" ? `'\\''` : `'"$reins_nl"'`))}'`;
}

/** A line of `sh` that becomes the program. Only builtins see the variables, so they are in no argv. */
export function execText(argv: readonly string[], { cwd, env }: StartOptions): string {
  const steps = [`set -- ${argv.map(quote).join(' ')}`];
  if (cwd !== undefined) steps.push(`cd -- ${quote(cwd)} || exit 127`);
  if (env) {
    // `command` keeps a read-only name from ending the shell. Other names cannot be set from `sh`.
    const entries = Object.entries(env).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
    const words = entries.map(([name, value]) => quote(`${name}=${value}`));
    steps.push('command unset $reins_names 2>/dev/null');
    if (words.length > 0) steps.push(`command export ${words.join(' ')} 2>/dev/null`);
  }
  return [...steps, 'exec "$@"'].join('; ');
}
