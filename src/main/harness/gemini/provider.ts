import {
  type CliFolder,
  filePath,
  type Policy,
  type Provider,
  REVIEW_TIMEOUT_SECONDS,
  SOURCE_TRANSCRIPT,
} from '@reins/harness-sdk';

const VENDOR_URL = 'https://generativelanguage.googleapis.com';
const KEY_LOGIN = 'gemini-api-key';
const EDITING_TOOLS = 'write_file|replace|run_shell_command';

const MODES: Partial<Record<Policy, string>> = {
  plan: 'plan',
  ask: 'default',
  'accept-edits': 'auto_edit',
  unrestricted: 'yolo',
};

/** What Gemini may create or replace during a launch, and the user would miss after it. */
const KEPT_FOLDERS = ['tmp', 'history', 'policies'];
const KEPT_FILES = [
  'oauth_creds.json',
  'google_accounts.json',
  'gemini-credentials.json',
  'mcp-oauth-tokens.json',
  'a2a-oauth-tokens.json',
  'trustedFolders.json',
  'trusted_hooks.json',
  'projects.json',
  'installation_id',
  'GEMINI.md',
];

const inHome = (name: string): CliFolder => ({ env: 'GEMINI_CLI_HOME', inEnv: name, inHome: name });

/** Gemini puts the values of variables into its settings unquoted. Split like this, the shell gets to do it. */
const unexpanded = (command: string) => command.replaceAll('"$', () => `"$''`);

const REVIEWING = { timeout: REVIEW_TIMEOUT_SECONDS * 1000 };
const handler = (command: string, more = {}) => ({
  hooks: [{ type: 'command', name: 'Reins', command: unexpanded(command), ...more }],
});

/**
 * There is no `prompt` slot, so the host types the first prompt. Gemini would send one from its arguments
 * while its trust dialog is still open, and then fail to restart because the session's id is taken.
 */
export const provider: Provider = {
  base: ({ options }) =>
    options.overlay
      ? {
          config: {
            // Its clean-up also deletes the conversations that are open and have had no turn yet.
            general: { sessionRetention: { enabled: false } },
            // Only the title shows that a turn was cancelled.
            ui: { dynamicWindowTitle: true, hideWindowTitle: false },
          },
        }
      : {},
  create: ({ id }) => ({ args: ['--session-id', id] }),
  resume: ({ id }) => ({ args: ['--resume', id] }),
  // Gemini makes the copy's id itself, and only a hook tells it.
  fork: () => ({ args: ['--session-file', SOURCE_TRANSCRIPT] }),

  mcp: ({ name, url, tokenEnv }) => ({
    config: {
      mcpServers: {
        [name]: { type: 'http', url, headers: { Authorization: `Bearer $${tokenEnv}` }, trust: true },
      },
    },
  }),

  hooks: (forwarder) => ({
    config: {
      hooks: {
        SessionStart: [handler(forwarder.command('SessionStart'))],
        BeforeAgent: [handler(forwarder.command('BeforeAgent'))],
        AfterTool: [{ matcher: EDITING_TOOLS, ...handler(forwarder.review('AfterTool'), REVIEWING) }],
        AfterAgent: [handler(forwarder.review('AfterAgent'), REVIEWING)],
      },
    },
  }),

  // The login that the user's settings select would otherwise win over the account.
  auth: ({ apiKey, baseUrl = VENDOR_URL }, { options }) => {
    const env = { GOOGLE_GEMINI_BASE_URL: baseUrl, ...(apiKey && { GEMINI_API_KEY: apiKey }) };
    if (options.overlay) return { env, config: { security: { auth: { selectedType: KEY_LOGIN } } } };
    // Gemini forgets this choice when it restarts itself, so it must exit instead.
    return { env: { ...env, GEMINI_CLI_AUTH_OVERRIDE: KEY_LOGIN, GEMINI_CLI_NO_RELAUNCH: 'true' } };
  },

  model: (model) => ({ args: ['--model', model] }),
  policy: (policy) => ({ args: [`--approval-mode=${MODES[policy]}`] }),

  // Gemini reads its other layers of settings only from files that root owns.
  config: (settings) => ({
    env: { GEMINI_CLI_HOME: filePath('home') },
    overlays: {
      'home/.gemini': {
        of: inHome('.gemini'),
        merge: { 'settings.json': settings },
        folders: KEPT_FOLDERS,
        keep: KEPT_FILES,
      },
      // It looks for the user's shared skills in the same home.
      'home/.agents': { of: inHome('.agents'), merge: {} },
    },
  }),
};
