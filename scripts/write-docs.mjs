import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESS_REGISTRATIONS } from '../src/main/harness/registry.ts';
import { ROOT } from './command.mjs';
import { withHarnessTables } from './harness-tables.mjs';

const page = join(ROOT, 'docs/harnesses.md');
writeFileSync(page, withHarnessTables(readFileSync(page, 'utf8'), HARNESS_REGISTRATIONS));
