// Usage: npm run record -- [name...]. Records the named scenarios again, or all of them.
import { writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { ROOT } from '../support/paths.ts';
import { RECORDING_SUFFIX, RECORDINGS } from '../support/recordings.ts';
import { createWorld } from '../support/world.ts';
import { record } from './recorder.ts';
import { SCENARIOS } from './scenarios.ts';

/** The CLIs print their folder, so it must say nothing about this machine. */
const NEUTRAL_FOLDER = '/var/tmp';

const names = process.argv.slice(2);
const unknown = names.find((name) => !SCENARIOS.some((scenario) => scenario.name === name));
if (unknown) throw new Error(`There is no scenario named "${unknown}".`);

for (const scenario of SCENARIOS.filter(({ name }) => names.length === 0 || names.includes(name))) {
  console.log(`--- ${scenario.name}`);
  const world = await createWorld({ parent: NEUTRAL_FOLDER });
  try {
    const text = JSON.stringify(await record(world, scenario));
    const leak = [ROOT, hostname()].find((name) => text.includes(name));
    if (leak) throw new Error(`The recording mentions ${leak}.`);
    writeFileSync(join(RECORDINGS, scenario.name + RECORDING_SUFFIX), brotliCompressSync(text));
  } finally {
    await world.dispose();
  }
}
