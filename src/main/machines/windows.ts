import { existsSync } from 'node:fs';
import { delimiter, extname, isAbsolute, join } from 'node:path';
import readCmdShim from 'read-cmd-shim';
import { ReinsError } from '../../shared/errors.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import { type Env, omitEnv } from '../system/session-env.ts';

/** What makes a file a program, in the order of preference. */
export const PROGRAM_SUFFIXES = IS_WINDOWS ? ['.exe', '.cmd'] : [''];

/** Windows spells PATH in any case and has no login shell. Git Bash sets SHELL to a path that only it can read. */
export function windowsEnv(env: Env): Env {
  const names = Object.keys(env).filter((name) => name.toUpperCase() === 'PATH');
  const SHELL = env.SHELL?.includes('\\') ? env.SHELL : 'powershell';
  return { ...omitEnv(env, names), PATH: env[names[0] ?? ''] ?? '', SHELL };
}

function findOnPath(name: string, { PATH = '' }: Env): string | undefined {
  return PATH.split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

function refuse(why: string): never {
  throw new ReinsError('refused', why);
}

/** `cmd.exe` would read a prompt as commands, so npm's script is passed over for the program that it starts. */
function behindShim(file: string, env: Env): string[] {
  let target: string;
  try {
    target = join(file, '..', readCmdShim.sync(file));
  } catch {
    refuse(`${file} is a batch file that npm did not write, and Reins cannot pass it text safely.`);
  }
  if (extname(target) === '.exe') return [target];
  const beside = join(file, '../node.exe');
  const node = existsSync(beside) ? beside : findOnPath('node.exe', env);
  return [node ?? refuse(`${file} needs Node, which is not on your PATH.`), target];
}

/** A command as this system can start it. Windows would look for a bare name in the project's own folder first. */
export function nativeArgv(argv: readonly string[], env: Env, userEnv = env): readonly string[] {
  if (!IS_WINDOWS) return argv;
  const [file = '', ...args] = argv;
  if (file === '/bin/sh') {
    // Git for Windows puts only its `cmd` folder on the PATH.
    const shell = findOnPath('../bin/sh.exe', userEnv);
    return [shell ?? refuse('This needs Git for Windows, whose sh Reins uses.'), ...args];
  }
  const isBare = !/[\\/]/.test(file);
  const suffixes = extname(file) === '' ? PROGRAM_SUFFIXES : [''];
  const path = isBare
    ? (suffixes.map((suffix) => findOnPath(file + suffix, env)).find(Boolean) ??
      refuse(`There is no "${file}" on your PATH.`))
    : file;
  return [...(/\.(cmd|bat)$/i.test(path) ? behindShim(path, env) : [path]), ...args];
}
