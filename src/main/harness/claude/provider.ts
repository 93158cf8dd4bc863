import {
  filePath,
  join,
  json,
  type Policy,
  type Provider,
  TURN_HOOK_EVENTS,
  turnHook,
} from '@reins/harness-sdk';
import { literal } from './literal.ts';

const HOOK_EVENTS = [...TURN_HOOK_EVENTS, 'StopFailure'];

/** Without a mode Claude starts in `auto`, so one is always given. */
const POLICY_ARGS: Record<Policy, string[]> = {
  plan: ['--permission-mode', 'plan'],
  ask: ['--permission-mode', 'manual'],
  'accept-edits': ['--permission-mode', 'acceptEdits'],
  auto: ['--permission-mode', 'auto'],
  unrestricted: ['--dangerously-skip-permissions'],
};

export const KEY_VARIABLE = 'REINS_ACCOUNT_KEY';
const VENDOR_URL = 'https://api.anthropic.com';
/** Each would send the requests somewhere else than the account's address. */
const OTHER_ROUTES = { CLAUDE_CODE_USE_BEDROCK: '', CLAUDE_CODE_USE_VERTEX: '', CLAUDE_CODE_USE_FOUNDRY: '' };
const OTHER_KEYS = { ANTHROPIC_API_KEY: '', ANTHROPIC_AUTH_TOKEN: '', CLAUDE_CODE_OAUTH_TOKEN: '' };

export const provider: Provider = {
  base: ({ options }) => ({
    env: {
      // The agent view moves a conversation into a daemon that outlives its terminal.
      CLAUDE_CODE_DISABLE_AGENT_VIEW: '1',
      ...(!options.fullScreen && { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1' }),
    },
  }),
  create: ({ id }) => ({ args: ['--session-id', id] }),
  resume: ({ id }) => ({ args: ['--resume', id] }),
  fork: ({ from, id }) => ({ args: ['--resume', from, '--fork-session', '--session-id', id] }),
  pick: () => ({ args: ['--resume'] }),

  mcp: ({ name, url, tokenEnv }) => ({
    // The flag takes any number of values, so only the `=` form is sure to take one.
    args: [join('--mcp-config=', filePath('mcp.json'))],
    files: {
      'mcp.json': JSON.stringify({
        mcpServers: {
          [name]: {
            type: 'http',
            url,
            headers: { Authorization: `Bearer \${${tokenEnv}}` },
            alwaysLoad: true,
          },
        },
      }),
    },
    config: { permissions: { allow: [`mcp__${name}`] } },
  }),

  guidance: (text, { conversation }) => ({
    args: [
      '--append-system-prompt-file',
      filePath('guidance.md'),
      // An existing conversation otherwise keeps the guidance of its first turn.
      ...(conversation === 'new' ? [] : ['--system-prompt-snapshot', 'off']),
    ],
    files: { 'guidance.md': text },
  }),

  hooks: (forwarder) => ({
    config: {
      hooks: Object.fromEntries(
        HOOK_EVENTS.map((event) => [event, [{ hooks: [turnHook(forwarder, event)] }]]),
      ),
    },
  }),

  packs: (packs) => ({ args: packs.map(({ folder }) => join('--plugin-dir=', folder)) }),

  // The `env` of the user's own settings beats the process's, and only ours beats that. The key cannot go
  // in a file, so a helper reads it from the environment. That also spares the dialog about a new key.
  auth: ({ apiKey, baseUrl = VENDOR_URL }) => {
    const env = { ANTHROPIC_BASE_URL: baseUrl, ...OTHER_ROUTES, ...(apiKey && OTHER_KEYS) };
    return {
      env: { ...env, ...(apiKey && { [KEY_VARIABLE]: apiKey }) },
      config: { env, ...(apiKey && { apiKeyHelper: `printenv ${KEY_VARIABLE}` }) },
    };
  },

  model: (model) => ({ args: ['--model', model] }),
  effort: (effort) => ({ args: ['--effort', effort] }),
  role: (role) => ({ args: ['--agent', role] }),
  policy: (policy) => ({ args: POLICY_ARGS[policy] }),

  // Only the last `--settings` counts. It adds to the user's own settings and hooks.
  config: (config) => ({
    args: ['--settings', filePath('settings.json')],
    files: { 'settings.json': json(config) },
  }),

  prompt: (prompt) => {
    const text = literal(prompt);
    // Even after `--`, a single word runs the subcommand of that name.
    return { args: ['--', /^[\w-]+$/.test(text) ? ` ${text}` : text] };
  },
};
