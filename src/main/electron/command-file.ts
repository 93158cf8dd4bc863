import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ReinsError } from '../../shared/errors.ts';
import { quoteWord } from '../../shared/shell-words.ts';
import { IS_WINDOWS } from '../system/platform.ts';

const MARK = 'Written by Reins, which keeps it up to date.';
/** Neither needs an administrator, and Windows has the first on every user's PATH. */
const PATH = IS_WINDOWS
  ? join(process.env.LOCALAPPDATA ?? homedir(), 'Microsoft', 'WindowsApps', 'reins.cmd')
  : join(homedir(), '.local/bin/reins');

function script(): string {
  const words = [process.execPath, join(import.meta.dirname, '../../bin/reins')];
  if (!IS_WINDOWS)
    return `#!/bin/sh\n# ${MARK}\nELECTRON_RUN_AS_NODE=1 exec ${words.map(quoteWord).join(' ')} "$@"\n`;
  // cmd does not read a script as UTF-8, and the user's name may not be ASCII.
  const quoted = words.map((word) => `"${word.replace(homedir(), '%USERPROFILE%')}"`).join(' ');
  return `@rem ${MARK}\r\n@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${quoted} %*\r\n`;
}

const installed = () => (existsSync(PATH) ? readFileSync(PATH, 'utf8') : undefined);

/** Writes the `reins` command that runs this app, and gives its path. */
export function installCommand(): string {
  if (installed()?.includes(MARK) === false)
    throw new ReinsError('refused', `${PATH} exists, and this app did not write it. Remove it first.`);
  mkdirSync(dirname(PATH), { recursive: true });
  writeFileAtomic.sync(PATH, script(), { mode: 0o755 });
  return PATH;
}

/** The app may have been moved or updated. */
export function refreshCommand(): void {
  const text = installed();
  if (text?.includes(MARK) && text !== script()) installCommand();
}
