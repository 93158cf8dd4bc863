import { POLICIES } from '@reins/harness-sdk';
import { z } from 'zod';
import { effortName, modelName } from './names.ts';

const MAX_GUIDANCE_LENGTH = 8000;

const harnessSettings = z.strictObject({
  enabled: z.boolean().optional().describe('Whether the harness can be launched. The default is true.'),
  model: modelName.optional().describe('The model for launches that name none.'),
  effort: effortName.optional().describe('The reasoning effort for launches that name none.'),
  extraArgs: z.array(z.string()).optional().describe('Flags added to every launch.'),
  options: z.record(z.string(), z.boolean()).optional().describe("The harness's own switches."),
});

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  fontSize: z.int().min(8).max(32).default(13).describe("The terminal's font size in pixels."),
  defaultPolicy: z.enum(POLICIES).default('ask').describe('The policy for launches that name none.'),
  maxPolicy: z
    .enum(POLICIES)
    .default('unrestricted')
    .describe('The widest policy an agent may have. Wider sessions are narrowed when they resume.'),
  guidance: z.string().max(MAX_GUIDANCE_LENGTH).default('').describe('Instructions given to every agent.'),
  harnesses: z.record(z.string(), harnessSettings).default({}).describe('Settings by harness id.'),
});

export type Settings = z.output<typeof settingsSchema>;
