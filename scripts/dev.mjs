// Runs the app from source. The renderer reloads in place; a change to main restarts it, and sessions carry on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { context } from 'esbuild';
import { createServer } from 'vite';
import { findDesktopRuntime } from '../src/main/cli/desktop-runtime.ts';
import { assistantOptions, bundleOptions, ENTRIES } from './bundles.mjs';
import { ROOT } from './command.mjs';

const runtime = findDesktopRuntime(ROOT);
if ('unavailable' in runtime) {
  console.error(runtime.unavailable);
  process.exit(1);
}

// Copied before Vite sets NODE_ENV. Unfinished code stays away from the sessions of the Reins in daily use.
const env = { ...process.env, REINS_HOME: join(ROOT, '.runtime/dev') };

/** Hot reload needs an inline script and a socket, and the page's policy forbids both. */
const withoutPolicy = {
  name: 'without-content-security-policy',
  transformIndexHtml: (html) => html.replace(/<meta\s+http-equiv="Content-Security-Policy"[^>]*>/i, ''),
};
const vite = await createServer({ configFile: join(ROOT, 'vite.config.ts'), plugins: [withoutPolicy] });
await vite.listen();

env.REINS_DEV_URL = vite.resolvedUrls.local[0];

let app;
const finish = (code) => process.exit(code ?? 1);
process.on('exit', () => app?.kill());
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => finish(0));

async function restart({ errors }) {
  if (errors.length > 0) return;
  if (app) {
    app.off('exit', finish).kill();
    await once(app, 'exit');
  }
  app = spawn(runtime.command, runtime.args, { env, stdio: 'inherit' }).on('exit', finish);
}

await (await context(assistantOptions())).watch();

const options = bundleOptions(Object.keys(ENTRIES));
options.plugins.push({ name: 'restart', setup: (build) => build.onEnd(restart) });
await (await context({ ...options, minifyWhitespace: false, minifySyntax: false })).watch();
