import { defineRoster } from '@reins/harness-sdk';
import { aider } from './aider/registration.ts';
import { claude } from './claude/registration.ts';
import { codex } from './codex/registration.ts';
import { copilot } from './copilot/registration.ts';
import { cursor } from './cursor/registration.ts';
import { gemini } from './gemini/registration.ts';
import { opencode } from './opencode/registration.ts';
import { pi } from './pi/registration.ts';
import { shell } from './shell/registration.ts';
import { xmake } from './xmake/registration.ts';

/** Every harness, in the order shown. Nothing adds to this list at run time. */
export const HARNESS_REGISTRATIONS = defineRoster([
  claude,
  codex,
  opencode,
  pi,
  gemini,
  copilot,
  cursor,
  aider,
  xmake,
  shell,
]);
