import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

/** Set to 1 to accept the stand-in, whose Chromium lacks the security fixes of the pinned Electron. */
export const STAND_IN_SWITCH = 'REINS_STAND_IN_ELECTRON';

/** The stand-in's GL libraries are not the ones Chromium expects, and leave the window blank. */
const WITHOUT_GPU = '--disable-gpu';

type DesktopRuntime = { command: string; args: string[] } | { unavailable: string };

export function acceptsStandIn(env: NodeJS.ProcessEnv): boolean {
  return env[STAND_IN_SWITCH] === '1';
}

export function standInFolder(root: string): string {
  return join(root, '.runtime', 'electron');
}

/** The binary that the `electron` package has downloaded, if it has. */
export function downloadedElectron(root: string): string | undefined {
  const folder = join(root, 'node_modules', 'electron');
  const pointer = join(folder, 'path.txt');
  if (!existsSync(pointer)) return undefined;
  const binary = join(folder, 'dist', readFileSync(pointer, 'utf8'));
  return existsSync(binary) ? binary : undefined;
}

export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

function ifLoadable(command: string, args: string[]): DesktopRuntime {
  const libraries =
    process.platform === 'linux' ? spawnSync('ldd', [command], { encoding: 'utf8' }).stdout : '';
  const missing = /(\S+) => not found/.exec(libraries ?? '')?.[1];
  if (missing === undefined) return { command, args };
  const install = 'sudo apt-get install libgtk-3-0 libnss3 libasound2 libgbm1';
  return { unavailable: `Electron needs ${missing}; on Debian, "${install}" adds its libraries.` };
}

/** The whole command that opens the app at `root`, or one sentence on why there is none. */
export function findDesktopRuntime(root: string, env: NodeJS.ProcessEnv = process.env): DesktopRuntime {
  if (!hasDisplay(env)) return { unavailable: 'There is no display.' };

  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  if (root.endsWith('.asar'))
    return { command: process.execPath, args: acceptsStandIn(env) ? [WITHOUT_GPU, ...flags] : flags };

  const args = [...flags, root];
  const downloaded = downloadedElectron(root);
  if (downloaded) return ifLoadable(downloaded, args);

  if (root.includes(`${sep}node_modules${sep}`))
    return { unavailable: 'Reins was installed by npm, which brings no window.' };
  if (!acceptsStandIn(env)) {
    return {
      unavailable: `Electron is not downloaded; "${STAND_IN_SWITCH}=1 npm start" uses an older stand-in from conda-forge.`,
    };
  }
  const standIn = join(standInFolder(root), 'electron');
  if (!existsSync(standIn)) {
    return {
      unavailable: 'Electron is not downloaded, nor is its stand-in, which needs micromamba on Linux x64.',
    };
  }
  return ifLoadable(standIn, [WITHOUT_GPU, ...args]);
}
