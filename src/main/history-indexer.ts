import { getPriority, setPriority } from 'node:os';
import { version } from '../../package.json';
import { HARNESS_REGISTRATIONS } from './harness/registry.ts';
import { serveIndex } from './history/indexer/serve-index.ts';

/** Terminals and agents come first. */
const NICENESS = 5;

// The process that owns the history index: `history.cjs <index file>`. The host starts it on demand.
setPriority(Math.max(getPriority(), NICENESS));
serveIndex(process.argv[2] ?? '', HARNESS_REGISTRATIONS, version);
