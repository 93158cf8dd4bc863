import { test as base } from 'vitest';
import { worldFixture } from './world.ts';

/** Vitest's `test`, with a fresh `world` for each test that names it. */
export const test = base.extend({ world: worldFixture() });
