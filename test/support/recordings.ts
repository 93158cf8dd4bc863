import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { ROOT } from './paths.ts';

export const RECORDINGS = join(ROOT, 'test/fixtures/recordings');
export const RECORDING_SUFFIX = '.json.br';

export const recordingNames = () =>
  readdirSync(RECORDINGS)
    .filter((name) => name.endsWith(RECORDING_SUFFIX))
    .map((name) => name.slice(0, -RECORDING_SUFFIX.length));

/**
 * What a real CLI did, as `npm run record` saw it: `{ cli, version, cols, rows, events, output }`. `output` is all
 * the terminal output. Each event has `at`, in milliseconds, and one of:
 * - `output`: a chunk of terminal output
 * - `input`: what the user typed
 * - `hook`: a hook's payload
 * - `mark`: the name of what the script had just seen or was about to do
 */
export function loadRecording(name) {
  const recording = JSON.parse(brotliDecompressSync(readFileSync(join(RECORDINGS, name + RECORDING_SUFFIX))));
  return { ...recording, output: recording.events.map(({ output = '' }) => output).join('') };
}
