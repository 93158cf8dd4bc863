import { CWD, type Policy, type Provider } from '@reins/harness-sdk';
import { hookOverrides, hookTrustProbe } from './hooks.ts';
import { literal } from './literal.ts';
import { override } from './overrides.ts';

/** A conversation remembers its reviewer, which would otherwise go on approving in the user's place. */
const USER_REVIEWS = override('approvals_reviewer', 'user');

const POLICY_ARGS: Record<Policy, string[]> = {
  plan: ['-s', 'read-only', '-a', 'never'],
  ask: ['-s', 'read-only', '-a', 'on-request', ...USER_REVIEWS],
  'accept-edits': ['-s', 'workspace-write', '-a', 'on-request', ...USER_REVIEWS],
  auto: ['--approve-for-me'],
  unrestricted: ['--dangerously-bypass-approvals-and-sandbox'],
};

const SUBCOMMANDS = { new: [], resume: ['resume'], pick: ['resume'], fork: ['fork'] };

export const KEY_VARIABLE = 'REINS_ACCOUNT_KEY';
const VENDOR_URL = 'https://api.openai.com/v1';

export const provider: Provider = {
  base: ({ conversation, options }) => ({
    args: [
      ...SUBCOMMANDS[conversation],
      // Codex's shared daemon would go on with a turn after its terminal has ended.
      '--no-daemon',
      ...(options.fullScreen ? [] : ['--no-alt-screen']),
      // Without it, a conversation from another folder opens a chooser.
      '-C',
      CWD,
      // Hooks name a new conversation only at its first prompt. The title shows the switch at once.
      ...override('tui.terminal_title', ['activity', 'thread-id', 'thread-title']),
    ],
  }),
  resume: ({ id }) => ({ args: [id] }),
  fork: ({ from }) => ({ args: [from] }),
  pick: () => ({}),

  mcp: ({ name, url, tokenEnv }) => ({
    args: override(`mcp_servers.${name}`, {
      url,
      bearer_token_env_var: tokenEnv,
      default_tools_approval_mode: 'approve',
    }),
  }),

  preflight: hookTrustProbe,
  hooks: (forwarder, { preflight }) => ({
    args: [...hookOverrides(forwarder), ...override('hooks.state', preflight ?? {})],
  }),

  // A provider of our own reads no other key, and ignores the user's sign-in and their own provider.
  auth: ({ apiKey, baseUrl = VENDOR_URL }) => ({
    args: [
      ...override('model_provider', 'reins'),
      ...override('model_providers.reins', {
        name: 'Reins account',
        base_url: baseUrl,
        wire_api: 'responses',
        ...(apiKey && { env_key: KEY_VARIABLE }),
      }),
    ],
    env: { ...(apiKey && { [KEY_VARIABLE]: apiKey }) },
  }),

  model: (model) => ({ args: ['-m', model] }),
  effort: (effort) => ({ args: override('model_reasoning_effort', effort) }),
  policy: (policy) => ({ args: POLICY_ARGS[policy] }),
  prompt: (prompt) => ({ args: ['--', literal(prompt)] }),
};
