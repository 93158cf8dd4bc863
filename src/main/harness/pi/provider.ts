import {
  accountProvider,
  filePath,
  type JsonObject,
  json,
  mergeObjects,
  type Provider,
  UNKNOWN_MODEL,
} from '@reins/harness-sdk';
import { extension } from './extension.ts';
import { literal } from './literal.ts';

export const KEY_ENV = 'PI_ACCOUNT_KEY';

const MODULE = `import settings from './settings.json' with { type: 'json' };
export default (pi) => (${extension})(pi, settings);
`;

function accountFor(model: unknown): JsonObject {
  const provider = accountProvider('Pi', model);
  if (provider !== 'compatible') return { provider };
  // Pi has no provider of this name, and so no model for it.
  const id = String(model).slice(provider.length + 1);
  return { provider, models: [{ id, name: id, ...UNKNOWN_MODEL }] };
}

/** `config` collects the settings of one extension, which does all that Pi has no flag for. */
export const provider: Provider = {
  base: ({ options }) => ({
    args: ['--tui-mode', options.fullScreen ? 'fullscreen' : 'regular'],
    env: { PI_PROGRAM_STATUS: '1' },
  }),
  create: ({ id }) => ({ args: ['--session-id', id] }),
  // `--session-id` would silently begin an empty conversation if it did not find this one.
  resume: ({ id }) => ({ args: ['--session', id] }),
  fork: ({ from, id }) => ({ args: ['--fork', from, '--session-id', id] }),
  pick: () => ({ args: ['--resume'] }),

  mcp: (endpoint) => ({ config: { mcp: { ...endpoint } } }),
  guidance: (guidance) => ({ config: { guidance } }),
  hooks: ({ command, decision, review }) => ({
    config: {
      hooks: {
        session: command('session'),
        prompt: command('prompt'),
        permission: decision('permission'),
        edit: review('edit'),
        stop: review('stop'),
      },
    },
  }),
  packs: (packs) => ({ args: packs.flatMap(({ skills }) => (skills ? ['--skill', skills] : [])) }),
  auth: ({ apiKey, baseUrl }) => ({
    env: apiKey && { [KEY_ENV]: apiKey },
    config: { account: { ...(apiKey && { keyEnv: KEY_ENV }), ...(baseUrl && { baseUrl }) } },
  }),
  model: (model) => ({ args: ['--model', model], config: { model } }),
  effort: (effort) => ({ args: ['--thinking', effort] }),
  policy: (policy) => ({ config: { policy } }),

  // Pi has no approvals of its own. It exits if an extension fails to load, so it never starts without the gate.
  config: (settings) => ({
    args: ['--extension', filePath('reins.mjs')],
    files: {
      'reins.mjs': MODULE,
      'settings.json': json(
        settings.account ? mergeObjects(settings, { account: accountFor(settings.model) }) : settings,
      ),
    },
  }),

  // Even after `--`, a leading `@` names a file.
  prompt: (prompt) => ({ args: ['--', literal(prompt).replace(/^@/, ' @')] }),
};
