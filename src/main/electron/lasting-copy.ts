import { cpSync, existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { IS_WINDOWS } from '../system/platform.ts';
import { omitEnv } from '../system/session-env.ts';
import { spawnDetached } from '../system/spawn-detached.ts';

/*
 * An AppImage is unmounted when its first process ends, and Windows's installer ends every process that runs from
 * its folder. Either would take the keeper with it, so there the app runs from a copy of itself.
 */

const COPIES = IS_WINDOWS
  ? join(process.env.LOCALAPPDATA ?? homedir(), 'Reins', 'app')
  : join(homedir(), '.local/lib/reins');
const APP_FOLDER = dirname(process.execPath);
const SET_BY_APPIMAGE = ['APPDIR', 'APPIMAGE', 'ARGV0', 'OWD'];
const EXTENDED_BY_APPIMAGE = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** The home may be reached through a link. */
const isCopy = existsSync(COPIES) && realpathSync.native(COPIES) === realpathSync.native(dirname(APP_FOLDER));

/** A terminal inside some other AppImage passes these variables on too. */
export const mustRunFromCopy = () => !isCopy && (IS_WINDOWS || process.env.APPDIR === APP_FOLDER);

/** Electron otherwise shows an archive as a folder. */
function onPlainFiles<Result>(work: () => Result): Result {
  process.noAsar = true;
  try {
    return work();
  } finally {
    process.noAsar = false;
  }
}

function makeCopy(version: string): string {
  const { size } = statSync(join(process.resourcesPath, 'app.asar'));
  const copy = join(COPIES, `${version}-${size}`);
  if (existsSync(copy)) return copy;
  const draft = `${copy}.${process.pid}`;
  try {
    cpSync(APP_FOLDER, draft, { recursive: true, verbatimSymlinks: true });
    renameSync(draft, copy);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Unless a second start has made it meanwhile.
    if (!existsSync(copy)) throw error;
  }
  return copy;
}

/** Every terminal inherits this, and zsh takes ARGV0 for the name of each program that it runs. */
function withoutAppImage(): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = omitEnv(process.env, SET_BY_APPIMAGE);
  for (const name of IS_WINDOWS ? [] : EXTENDED_BY_APPIMAGE) {
    const folders = env[name]?.split(delimiter).filter((folder) => folder && !folder.startsWith(APP_FOLDER));
    env[name] = folders?.join(delimiter) || undefined;
  }
  return env;
}

export function startFromCopy(version: string): void {
  const program = join(
    onPlainFiles(() => makeCopy(version)),
    basename(process.execPath),
  );
  spawnDetached(
    program,
    process.argv.slice(1),
    { env: withoutAppImage(), cwd: homedir(), windowsHide: false },
    'ignore',
  );
}

/** An old keeper has loaded all that it needs. Windows refuses to rename a copy that is in use, which so stays whole. */
export function removeOtherCopies(): void {
  if (!isCopy) return;
  for (const name of readdirSync(COPIES).filter((each) => each !== basename(APP_FOLDER))) {
    const doomed = join(COPIES, `old-${process.pid}`);
    try {
      renameSync(join(COPIES, name), doomed);
      onPlainFiles(() => rmSync(doomed, { recursive: true, force: true }));
    } catch {
      // The next start tries again.
    }
  }
}
