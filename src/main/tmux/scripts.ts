import { join } from 'node:path';
import { SCROLLBACK_ROWS } from '../../shared/terminal/options.ts';
import type { Palette } from '../../shared/terminal/stream.ts';
import { PANE_FILE, SPOOL_FOLDER } from '../callbacks/forwarder.ts';
import { CARRY_BACK_FILE } from '../launch/carry-back.ts';
import type { StartRequest } from '../launch/site.ts';
import { execText, PRELUDE, quote } from '../ssh/shell-text.ts';
import type { RemoteLaunch } from '../store/records.ts';
import paneScript from './pane.sh?raw';

export interface PackFile {
  path: string;
  content: Buffer;
  isProgram: boolean;
}

export const paneFile = ({ folder }: RemoteLaunch) => join(folder, PANE_FILE);

/** `printf` is built in, so the content is in no argv. */
export function writeFileText(path: string, content: Buffer | string): string {
  const format = Buffer.from(content)
    .toString('latin1')
    .replace(/[^\n -~]|[%\\']|^-/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `printf '${format}' >${quote(path)}`;
}

/** It holds the environment, so it deletes itself as it starts. */
export function commandScript({ argv, cwd, env }: Pick<StartRequest, 'argv' | 'cwd' | 'env'>): string {
  return `rm -f "$0"; echo $$ >pid; ${PRELUDE}\n${execText(argv, { cwd, env })}\n`;
}

/** tmux expands formats and dates in the line that it is to run. */
const forTmux = (line: string) => line.replace(/[#%]/g, '$&$&');

/** For `sh -s`. Nothing runs unless all of it arrives. */
export function startScript(
  remote: RemoteLaunch,
  request: StartRequest,
  packs: readonly PackFile[],
  { foreground, background }: Palette,
): string {
  const { folder, tmux, server, window } = remote;
  const { size, staged } = request;
  const settings = Object.entries({ folder, tmux, server, window }).map(
    ([name, value]) => `${name}=${quote(value)}\n`,
  );
  const files = {
    ...staged.files,
    [paneFile(remote)]: settings.join('') + paneScript,
    [join(folder, 'command.sh')]: commandScript(request),
  };
  const packFolders = packs.map(({ path }) => join(path, '..'));
  const folders = new Set([join(folder, SPOOL_FOLDER), ...staged.folders, ...packFolders]);
  const record = forTmux(`exec /bin/sh ${quote(paneFile(remote))} record`);
  const start = [size.cols, size.rows, SCROLLBACK_ROWS, record, `fg=${foreground},bg=${background}`];
  return `{
${PRELUDE}
set -e
mask=$(umask)
umask 077
${[
  `mkdir -p ${[...folders].map(quote).join(' ')}`,
  ...Object.entries(files).map(([path, content]) => writeFileText(path, content)),
  ...packs.map(({ path, content }) => writeFileText(path, content)),
  ...packs.filter(({ isProgram }) => isProgram).map(({ path }) => `chmod 700 ${quote(path)}`),
  ...Object.entries(staged.links).map(([path, target]) => `ln -s ${quote(target)} ${quote(path)}`),
].join('\n')}
umask "$mask"
exec /bin/sh ${quote(paneFile(remote))} start ${start.map((word) => quote(`${word}`)).join(' ')} </dev/null
}
`;
}

/** Takes a launch's folder. */
export const RELEASE = `[ ! -f "$1/${PANE_FILE}" ] || /bin/sh "$1/${PANE_FILE}" close
[ ! -f "$1/${CARRY_BACK_FILE}" ] || /bin/sh "$1/${CARRY_BACK_FILE}"
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`;
