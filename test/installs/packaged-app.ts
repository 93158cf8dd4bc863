import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import manifest from '../../package.json' with { type: 'json' };
import { until } from '../support/until.ts';

export const INSTALLS = process.env.REINS_INSTALLS;
export const UNPACKED = join(INSTALLS, 'linux-unpacked');
export const PROGRAM = 'reins-desktop';

/** Puts the app in `folder` as an installer would, in place of what was there. `version` must be as long as ours. */
export function installApp(folder, version = manifest.version) {
  rmSync(folder, { recursive: true, force: true });
  execFileSync('cp', ['-a', UNPACKED, folder]);
  const archive = join(folder, 'resources/app.asar');
  const ours = new RegExp(`(version(?:\\d*=|": )")${RegExp.escape(manifest.version)}"`, 'g');
  writeFileSync(archive, readFileSync(archive, 'latin1').replace(ours, `$1${version}"`), 'latin1');
}

/** Gives the app's page. Playwright's own way into Electron is one that the fuses have shut. */
export async function openPackaged(world, folder, env = {}) {
  const portFile = join(world.dataFolder, 'window/DevToolsActivePort');
  rmSync(portFile, { force: true });
  spawn(join(folder, PROGRAM), ['--no-sandbox', '--disable-gpu', '--remote-debugging-port=0'], {
    cwd: world.home,
    env: { ...world.env, ...env },
    stdio: 'ignore',
  });
  const browser = await until('the app to open', async () => {
    const port = existsSync(portFile) && Number.parseInt(readFileSync(portFile, 'utf8'), 10);
    return port && chromium.connectOverCDP(`http://127.0.0.1:${port}`).catch(() => undefined);
  });
  return until('its window', () => browser.contexts()[0].pages()[0]);
}
