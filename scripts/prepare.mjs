// npm runs this before it packs, after it installs, and in its own clone when it installs from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, ROOT, run, runScript } from './command.mjs';
import { ensurePackages, INSTALLING } from './setup.mjs';

await runScript(async () => {
  const { env } = process;
  if (env[INSTALLING]) return;
  // npm then runs a second install into the folder that the first is still writing.
  if (env._PACOTE_NO_PREPARE_ && env.npm_config_global) {
    throw new Failure(
      'npm cannot build a global install from a git URL. Use: npm install --global "$(npm pack --silent <url>)"',
    );
  }
  if (!existsSync(join(ROOT, 'node_modules/esbuild'))) await ensurePackages('.');
  await run([process.execPath, 'scripts/build.mjs']);
});
