import { readFile } from 'node:fs/promises';
import { ROOT } from './command.mjs';

export const ENTRIES = {
  boot: 'src/main/electron/boot.ts',
  electron: 'src/main/electron/main.ts',
  preload: 'src/main/electron/preload.ts',
  serve: 'src/main/serve.ts',
  cli: 'src/main/cli/main.ts',
  keeper: 'src/main/keeper/main.ts',
  sandbox: 'src/main/sandbox/runner.ts',
  history: 'src/main/history-indexer.ts',
};

/** Gives `?raw` imports the meaning they have in Vite, which runs the same source in tests. */
const rawImports = {
  name: 'raw-imports',
  setup(build) {
    build.onLoad({ filter: /\.sh$/ }, async ({ path, suffix }) =>
      suffix === '?raw' ? { contents: await readFile(path), loader: 'text' } : undefined,
    );
  },
};

/** esbuild options for the named entries. Each bundle stands alone, so an update cannot change a running one. */
export function bundleOptions(names) {
  return {
    absWorkingDir: ROOT,
    entryPoints: Object.fromEntries(names.map((name) => [name, ENTRIES[name]])),
    outdir: 'out/main',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    // The same bundles run inside Electron, whose Node is older than the command's.
    target: 'node24',
    external: ['electron', 'node-pty', '@anthropic-ai/sandbox-runtime', '@earendil-works/*'],
    // UMD entries hide their `require` calls from the bundler.
    mainFields: ['module', 'main'],
    define: { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' },
    // Less to parse at start. Names stay, for the stack traces in the log.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    plugins: [rawImports],
    logLevel: 'warning',
  };
}

/** The assistant's SDK can only be imported as a module. */
export function assistantOptions() {
  const entryPoints = { assistant: 'src/main/assistant/worker/main.ts' };
  return { ...bundleOptions([]), entryPoints, format: 'esm', outExtension: { '.js': '.mjs' } };
}
