import { defineRoster } from '@reins/harness-sdk';
import { claude } from './claude/registration.ts';
import { codex } from './codex/registration.ts';
import { shell } from './shell/registration.ts';

/** Every harness, in the order shown. Nothing adds to this list at run time. */
export const HARNESS_REGISTRATIONS = defineRoster([claude, codex, shell]);
