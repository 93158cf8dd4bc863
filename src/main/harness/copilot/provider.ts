import {
  appended,
  type Contribution,
  filePath,
  join,
  type Pack,
  type Policy,
  type Provider,
  REVIEW_TIMEOUT_SECONDS,
} from '@reins/harness-sdk';
import { review } from './reply.ts';

const HOOK_EVENTS = ['userPromptSubmitted', 'notification'];

/**
 * No flag takes back "allow all", which a conversation remembers and the user's settings may start with. Only
 * this command does, so it takes the place of a first prompt, and the host types that once it is answered.
 */
const MANUAL = '--interactive=/permissions manual';

const POLICY_ARGS: Partial<Record<Policy, string[]>> = {
  plan: ['--mode=plan', MANUAL],
  ask: ['--mode=interactive', MANUAL],
  'accept-edits': ['--mode=interactive', '--allow-tool=write', MANUAL],
  unrestricted: ['--mode=interactive', '--allow-all', '--interactive=/permissions show'],
};

const manifest = (name: string, more = {}) => JSON.stringify({ name, version: '1.0.0', ...more });

function pluginsOf(packs: readonly Pack[]): Contribution {
  const folder = ({ name }: Pack) => `packs/${name}`;
  return {
    args: packs.flatMap((pack) => ['--plugin-dir', filePath(folder(pack))]),
    files: Object.fromEntries(packs.map((pack) => [`${folder(pack)}/plugin.json`, manifest(pack.name)])),
    links: Object.fromEntries(
      packs.flatMap((pack) =>
        (['skills', 'agents'] as const).flatMap((kind) =>
          pack[kind] ? [[`${folder(pack)}/${kind}`, pack[kind]]] : [],
        ),
      ),
    ),
  };
}

export const provider: Provider = {
  base: () => ({
    env: {
      // The plain frame is the one that the screen adapter reads.
      COPILOT_PROMPT_FRAME: '0',
      // A resume would otherwise move to the conversation's last folder, which may lie outside the project.
      COPILOT_DISABLE_RESUME_AUTO_CD: '1',
    },
  }),
  create: ({ id }) => ({ args: [`--session-id=${id}`] }),
  // Unlike `--session-id`, this fails on an id that it does not know.
  resume: ({ id }) => ({ args: [`--resume=${id}`] }),

  mcp: ({ name, url, tokenEnv }) => ({
    args: [join('--additional-mcp-config=@', filePath('mcp.json')), `--allow-tool=${name}`],
    files: {
      'mcp.json': JSON.stringify({
        mcpServers: {
          [name]: { type: 'http', url, headers: { Authorization: `Bearer \${${tokenEnv}}` }, tools: ['*'] },
        },
      }),
    },
  }),

  guidance: (text) => ({
    env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: appended(filePath('guidance'), ',') },
    files: { 'guidance/reins.instructions.md': text },
  }),

  hooks: (forwarder) => ({
    args: ['--plugin-dir', filePath('hooks')],
    files: {
      'hooks/plugin.json': manifest('reins-hooks', { hooks: 'hooks.json' }),
      'hooks/hooks.json': JSON.stringify({
        version: 1,
        hooks: Object.fromEntries([
          ...HOOK_EVENTS.map((event) => [event, [{ type: 'command', bash: forwarder.command(event) }]]),
          ...Object.values(review.events).map((event) => [
            event,
            [{ type: 'command', bash: forwarder.review(event), timeoutSec: REVIEW_TIMEOUT_SECONDS }],
          ]),
        ]),
      }),
    },
  }),

  packs: pluginsOf,

  // With an address, the key is that provider's. Without one, it is a GitHub token.
  auth: ({ apiKey = '', baseUrl = '' }) => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: baseUrl,
      [baseUrl ? 'COPILOT_PROVIDER_API_KEY' : 'COPILOT_GITHUB_TOKEN']: apiKey,
      // Inherited, these would win over the account's key, and be sent to its address.
      COPILOT_PROVIDER_API_KEY_COMMAND: '',
      COPILOT_PROVIDER_BEARER_TOKEN: '',
      COPILOT_PROVIDER_HEADERS: '',
    },
  }),

  model: (model) => ({ args: ['--model', model] }),
  effort: (effort) => ({ args: ['--reasoning-effort', effort] }),
  role: (role) => ({ args: ['--agent', role] }),

  policy: (policy) => ({
    args: POLICY_ARGS[policy],
    // Inherited, each of these would approve tools, and the first would also trust the folder.
    env: {
      COPILOT_ALLOW_ALL: 'false',
      COPILOT_ASSISTED_APPROVAL: 'false',
      COPILOT_PLAN_THEN_AUTOPILOT: 'false',
    },
  }),
};
