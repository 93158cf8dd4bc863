import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const REINS = join(ROOT, 'bin/reins');
export const LIVE_CLIS = join(ROOT, 'test/live-clis/node_modules/.bin');
