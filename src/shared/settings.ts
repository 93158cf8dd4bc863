import { POLICIES } from '@reins/harness-sdk';
import * as z from 'zod';
import { PROVIDER_IDS } from './assistant.ts';
import { CHECK_FORMATS, CHECK_MODES, SEVERITIES } from './checks.ts';
import { chordProblem } from './chords.ts';
import { effortName, modelName, shortName } from './names.ts';
import { FONT_SIZES } from './terminal-limits.ts';

const MAX_GUIDANCE_LENGTH = 8000;
const MAX_WORKTREE_STEPS = 100;
const MAX_CHECKERS = 20;
const MAX_CHECK_SECONDS = 600;
const MAX_CHECK_ROUNDS = 20;

const policy = z.enum(POLICIES);
const guidance = z.string().max(MAX_GUIDANCE_LENGTH);
const byName = <Value extends z.ZodType>(value: Value) =>
  z.record(shortName, value, {
    error: (issue) => (issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined),
  });

/** It is shown and passed in argv, so it has no room for a secret. */
export const baseUrl = z
  .string()
  .max(2000)
  .regex(
    /^https?:\/\/[^\s\p{Cc}/@?#]+(\/[^\s\p{Cc}?#]*)?$/u,
    'A base URL starts with http:// or https://, and holds no password or query',
  );
/** Upper case only, so that a key pasted here by mistake is not taken for a name and saved. */
export const variableName = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]{0,99}$/, "Give the variable's name, in capitals, and not its value");

const account = z.strictObject({
  baseUrl: baseUrl.optional().describe("The API's address. The default is the vendor's own."),
  keyEnv: variableName.optional().describe('The environment variable that holds the key.'),
  keyId: shortName.optional().describe("Names the key's entry in the keychain. Reins sets it."),
});

const persona = z.strictObject({
  harness: z.string().describe('The id of the harness that it launches.'),
  model: modelName.optional(),
  effort: effortName.optional(),
  role: modelName.optional().describe("One of the CLI's own named agents."),
  policy: policy.optional(),
  guidance: guidance.optional().describe('Added to the general guidance.'),
});

const launchDefaults = {
  model: modelName.optional().describe('The model for launches that name none.'),
  effort: effortName.optional().describe('The reasoning effort for launches that name none.'),
};

const harnessSettings = z.strictObject({
  enabled: z.boolean().optional().describe('Whether the harness can be launched. The default is true.'),
  ...launchDefaults,
  account: shortName.optional().describe('The account for launches that name none.'),
  accounts: byName(account).optional().describe('Accounts by name. "reins account add" writes them.'),
  extraArgs: z.array(z.string()).optional().describe('Flags added to every launch.'),
  options: z.record(z.string(), z.boolean()).optional().describe("The harness's own switches."),
});

const hostSettings = z.strictObject({
  sendKeys: z
    .boolean()
    .optional()
    .describe("Whether an account's API key may be sent to this host. The default is false."),
});

const paths = z
  .array(z.string().regex(/^~?\/[^\0]*$/, 'Give a full path, or one that starts with ~/'))
  .default([]);
const sandboxSettings = z.strictObject({
  domains: z
    .array(
      z
        .string()
        .regex(/^(\*\.)?[\w-]+(\.[\w-]+)*(:\d+)?$/, 'Give a host such as *.example.com or localhost:11434'),
    )
    .default([])
    .describe("Hosts that a limited network reaches, besides those of the CLI's vendor."),
  writable: paths.describe("What a sandbox may write, besides the project and the CLI's own state."),
  hidden: paths.describe('What a sandbox may not read, besides the usual places of credentials.'),
  variables: z
    .array(variableName)
    .default([])
    .describe('Variables that a sandbox gets although they look like secrets.'),
});

const assistantSettings = z.strictObject({
  provider: z.enum(PROVIDER_IDS).optional(),
  model: modelName.optional(),
  privacy: z.boolean().default(false).describe('Whether requests go without any context.'),
  allow: z
    .array(z.string().trim().min(1).max(1000))
    .default([])
    .describe('The first words of commands that it may run without asking.'),
});

const chord = z.string().refine((text) => text === '' || !chordProblem(text), {
  error: ({ input }) => chordProblem(String(input)),
});

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  fontSize: z
    .int()
    .min(FONT_SIZES.min)
    .max(FONT_SIZES.max)
    .default(13)
    .describe("The terminal's font size in pixels."),
  fontFamily: z
    .string()
    .regex(/^[^"'\\,;{}\p{Cc}]{0,100}$/u, 'Give the name of one font, without quotes')
    .default('')
    .describe('An installed monospace font for terminals. The default is the bundled one.'),
  optionAsAlt: z
    .boolean()
    .default(false)
    .describe('On macOS, Option is Alt in terminals and types no characters.'),
  editor: z
    .string()
    .trim()
    .max(2000)
    .default('')
    .describe('The command that opens a file from a terminal. It may hold {file}, {line} and {column}.'),
  shortcuts: z
    .record(z.string(), chord)
    .default({})
    .describe('Shortcuts by command, such as "inbox": "Ctrl+Alt+I". An empty one turns it off.'),
  notifications: z.boolean().default(true).describe('Whether the desktop app shows system notifications.'),
  defaultPolicy: policy.default('ask').describe('The policy for launches that name none.'),
  maxPolicy: policy
    .default('unrestricted')
    .describe('The widest policy an agent may have. Wider sessions are narrowed when they resume.'),
  continueAfterLimit: z
    .boolean()
    .default(false)
    .describe('Whether an agent that a usage limit has stopped is told to go on once the limit resets.'),
  guidance: guidance.default('').describe('Instructions given to every agent.'),
  sandbox: sandboxSettings.prefault({}).describe('For sessions that are launched in a sandbox.'),
  assistant: assistantSettings.prefault({}).describe('The built-in assistant.'),
  personas: byName(persona).default({}).describe('Named ways to launch an agent.'),
  harnesses: z.record(z.string(), harnessSettings).default({}).describe('Settings by harness id.'),
  hosts: z
    .record(z.string(), hostSettings)
    .default({})
    .describe('Settings by ssh host, as its projects name it.'),
});

const commands = z.array(z.string().regex(/^[^\0]*\S[^\0]*$/, 'Give a line of sh')).max(MAX_WORKTREE_STEPS);
const pathInProject = z
  .string()
  .regex(/^(?!\/|(.*\/)?\.\.(\/|$))[^\0]+$/, 'Give a path or pattern inside the project');
const worktreeSettings = z.strictObject({
  copy: z.array(pathInProject).max(MAX_WORKTREE_STEPS).optional(),
  setup: commands.optional(),
  teardown: commands.optional(),
});

const checker = z.strictObject({
  name: shortName,
  command: z
    .array(z.string().regex(/^[^\0]*$/), 'Give a list of the program and its arguments')
    .refine(([program]) => program, 'Name a program'),
  format: z.enum(CHECK_FORMATS).optional(),
  files: z.array(z.string().min(1)).min(1).optional(),
  passFiles: z.boolean().optional(),
  findingCodes: z.array(z.int().min(1).max(255)).optional(),
  timeoutSeconds: z.number().positive().max(MAX_CHECK_SECONDS).optional(),
  when: z.enum(['edit', 'stop']).optional(),
});

/** All that a repository may say. It has no account, address, option or argument. */
export const projectSettingsSchema = z.strictObject({
  defaultPolicy: policy.optional(),
  maxPolicy: policy.optional(),
  guidance: guidance.optional(),
  personas: byName(persona).optional(),
  harnesses: z.record(z.string(), z.strictObject(launchDefaults)).optional(),
  worktrees: worktreeSettings.optional(),
  checks: z
    .array(checker)
    .max(MAX_CHECKERS)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'Two checks have one name')
    .optional(),
  assistantExtensions: z.boolean().optional(),
  checkMode: z.enum(CHECK_MODES).optional(),
  checkGate: z.enum(SEVERITIES).optional(),
  checkRounds: z.int().min(1).max(MAX_CHECK_ROUNDS).optional(),
});

export type Settings = z.output<typeof settingsSchema>;
export type ProjectSettings = z.output<typeof projectSettingsSchema>;
export type Account = z.output<typeof account>;
export type Persona = z.output<typeof persona>;
export type Checker = z.output<typeof checker>;
