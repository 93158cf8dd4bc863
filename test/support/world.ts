import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cliEnv, cliFiles } from './cli-config.ts';
import { startMockModel } from './mock-model/server.ts';
import { LIVE_CLIS, ROOT } from './paths.ts';
import { killProcessesOf, processesOf } from './processes.ts';
import { reinsDriver } from './reins.ts';

/** Not the system's temp folder, where Codex refuses to keep its helpers. */
const WORLDS = join(ROOT, '.runtime/worlds');

function scratchFolder(parent, prefix) {
  mkdirSync(parent, { recursive: true });
  return realpathSync(mkdtempSync(join(parent, prefix)));
}

/**
 * A user who exists for one test: a home, a git repository that the CLIs trust, a data folder for Reins and a
 * mock model. Nothing of the real user's environment gets in but the display.
 */
export async function createWorld({ parent = WORLDS, clis = LIVE_CLIS } = {}) {
  const home = scratchFolder(parent, 'home-');
  const project = join(home, 'project');
  // Sockets live here, and their paths may not be much longer than 100 bytes.
  const dataFolder = scratchFolder(tmpdir(), 'reins-');
  const model = await startMockModel();
  const tools = `${clis}:${dirname(process.execPath)}`;
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = {
    ...(DISPLAY && { DISPLAY }),
    ...(XAUTHORITY && { XAUTHORITY }),
    HOME: home,
    REINS_HOME: dataFolder,
    PATH: `${tools}:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...cliEnv(model.url),
  };

  /** Writes a file under the home, an object as JSON, and gives its path. */
  function write(name, content, mode = 0o644) {
    const path = join(home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode });
    return path;
  }

  // A login shell's /etc/profile may reset PATH.
  write('.profile', `export PATH='${tools}':"$PATH"\nPS1='$ '\n`);
  for (const [name, content] of Object.entries(cliFiles(model.url, project))) write(name, content);
  // Without a repository of its own, the project would count as part of this one.
  execFileSync('git', ['init', '--quiet', '--initial-branch=main', project], { env });

  const disposers = [];

  return {
    home,
    clis,
    project,
    dataFolder,
    env,
    model,
    write,
    reins: reinsDriver(project, env),
    pids: () => processesOf(home),
    killEverything: () => killProcessesOf(home),
    onDispose: (dispose) => disposers.push(dispose),
    async dispose() {
      await killProcessesOf(home);
      for (const dispose of disposers) await dispose();
      model.close();
      for (const folder of [home, dataFolder])
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/** The `world` fixture, in the form that both Vitest and Playwright take. */
export const worldFixture =
  (options) =>
  async ({}, use) => {
    const world = await createWorld(options);
    // Every world would otherwise compile the same large programs again.
    world.env.NODE_COMPILE_CACHE = join(ROOT, '.runtime/compiled');
    await use(world);
    await world.dispose();
  };

/** A folder with only these of the real CLIs. */
export function onlyClis(...names) {
  const folder = join(ROOT, '.runtime', `clis-${names.join('-')}`);
  mkdirSync(folder, { recursive: true });
  execFileSync('ln', ['-sf', ...names.map((name) => join(LIVE_CLIS, name)), folder]);
  return folder;
}
