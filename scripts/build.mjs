// Usage: node scripts/build.mjs [part...]. With no part named, everything is built.
import { join } from 'node:path';
import { build } from 'esbuild';
import { assistantOptions, bundleOptions, ENTRIES } from './bundles.mjs';
import { ROOT } from './command.mjs';
import { writeLicenses } from './licenses.mjs';

const PARTS = [...Object.keys(ENTRIES), 'assistant', 'renderer'];
const parts = process.argv.length > 2 ? process.argv.slice(2) : PARTS;

const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown !== undefined) {
  console.error(`There is no part named "${unknown}". The parts are: ${PARTS.join(', ')}.`);
  process.exit(2);
}

async function buildRenderer() {
  const vite = await import('vite');
  await vite.build({ configFile: join(ROOT, 'vite.config.ts'), logLevel: 'warn' });
}

// esbuild has already printed its errors.
const bundle = (options) => build(options).catch(() => process.exit(1));

const bundles = parts.filter((part) => part in ENTRIES);
const [{ metafile }] = await Promise.all([
  bundles.length > 0 && bundle({ ...bundleOptions(bundles), metafile: true }),
  parts.includes('assistant') && bundle(assistantOptions()),
  parts.includes('renderer') && buildRenderer(),
]);
if (parts === PARTS) writeLicenses(metafile);
