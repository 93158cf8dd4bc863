import {
  accountProvider,
  filePath,
  merged,
  mergedFile,
  mergeObjects,
  type Provider,
  type TemplateObject,
} from '@reins/harness-sdk';
import { notCommand } from './literal.ts';
import { serverPlugin } from './server-plugin.ts';
import { tuiPlugin } from './tui-plugin.ts';

export const KEY_ENV = 'OPENCODE_ACCOUNT_KEY';

/**
 * OpenCode installs a package before it loads a plugin, and retries for over a minute when offline. npm ignores
 * case, so this spelling leaves the user's own variable as it is.
 */
const NO_RETRIES_ENV = 'npm_config_FETCH_RETRIES';

/** Matches every tool, and as a key that no user has, it comes after all of their rules. */
const LOCK = '***';

/** Without the plugin that applies the policy, no tool runs. An agent's own rules would outrank a global lock. */
function locked(role: unknown): TemplateObject {
  const lock = { permission: { [LOCK]: 'deny' } };
  const agents = ['build', 'plan', ...(typeof role === 'string' ? [role] : [])];
  return { permission: lock.permission, agent: Object.fromEntries(agents.map((name) => [name, lock])) };
}

/** `config` collects OpenCode's own config under `own`, and beside it what the two plugins need. */
export const provider: Provider = {
  base: () => ({ env: { [NO_RETRIES_ENV]: '0' }, config: { lock: LOCK, startupEnv: NO_RETRIES_ENV } }),
  resume: ({ id }) => ({ args: ['--session', id] }),
  fork: ({ from }) => ({ args: ['--session', from, '--fork'] }),
  // The TUI plugin opens the list.
  pick: () => ({}),

  mcp: ({ name, url, tokenEnv }) => ({
    config: {
      own: {
        mcp: {
          [name]: {
            type: 'remote',
            url,
            oauth: false,
            headers: { Authorization: `Bearer {env:${tokenEnv}}` },
          },
        },
      },
      mcpName: name,
    },
  }),
  guidance: (text) => ({
    files: { 'guidance.md': text },
    config: { own: { instructions: [filePath('guidance.md')] } },
  }),
  hooks: (forwarder) => ({
    config: {
      hook: forwarder.command('report'),
      decision: forwarder.decision('permission'),
      review: forwarder.review('edit'),
    },
  }),
  packs: (packs) => ({
    config: {
      skills: packs.flatMap(({ skills }) => skills ?? []),
      agents: packs.flatMap(({ name, agents }) => (agents ? { pack: name, folder: agents } : [])),
    },
  }),
  auth: ({ apiKey, baseUrl }) => ({
    env: apiKey && { [KEY_ENV]: apiKey },
    config: {
      account: { ...(apiKey && { apiKey: `{env:${KEY_ENV}}` }), ...(baseUrl && { baseURL: baseUrl }) },
    },
  }),
  model: (model) => ({ args: [`--model=${model}`], config: { model } }),
  effort: (effort) => ({ config: { effort } }),
  role: (role) => ({ args: [`--agent=${role}`], config: { role } }),
  policy: (policy) => ({ args: policy === 'unrestricted' ? ['--auto'] : [], config: { policy } }),

  config: ({ own, account, model, role, hook, decision, ...server }, { conversation }) => {
    const approvesAll = server.policy === 'unrestricted';
    const tui = { ...(hook && decision && { hook, decision }), opens: conversation, approvesAll };
    const layers: TemplateObject[] = [
      (own ?? {}) as TemplateObject,
      approvesAll ? {} : locked(role),
      account ? { provider: { [accountProvider('OpenCode', model)]: { options: account } } } : {},
      { plugin: [[filePath('server.mjs'), server]] },
    ];
    return {
      env: {
        OPENCODE_CONFIG_CONTENT: merged(layers.reduce(mergeObjects)),
        OPENCODE_TUI_CONFIG: mergedFile('tui.json', { plugin: [[filePath('tui.mjs'), tui]] }),
      },
      files: {
        'server.mjs': `export const reins = ${serverPlugin};\n`,
        'tui.mjs': `export default { id: 'reins', tui: ${tuiPlugin} };\n`,
      },
    };
  },

  // Only the `=` form takes a value that starts with a dash.
  prompt: (prompt) => ({ args: [`--prompt=${notCommand(prompt)}`] }),
};
