import { join } from 'node:path';
import { ROOT } from './paths.ts';

const codexConfig = (url, project) => `model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

/** The variables that point the real CLIs at the mock model at `url` and keep them off the network. */
export const cliEnv = (url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_AUTH_TOKEN: 'dummy',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  MOCK_KEY: 'dummy',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  // OpenCode installs a package before it loads any plugin.
  npm_config_offline: 'true',
  PI_OFFLINE: '1',
  GEMINI_API_KEY: 'dummy',
  GOOGLE_GEMINI_BASE_URL: url,
  // Copilot would unpack itself into every new home.
  COPILOT_PKG_CACHE_HOME: join(ROOT, '.runtime/copilot'),
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
  COPILOT_PROVIDER_API_KEY: 'dummy',
  COPILOT_MODEL: 'm1',
});

/** The user's own config for each CLI, by its path under the home: onboarded, and trusting `project`. */
export const cliFiles = (url, project) => ({
  '.claude.json': {
    hasCompletedOnboarding: true,
    projects: { [project]: { hasTrustDialogAccepted: true } },
  },
  '.codex/config.toml': codexConfig(url, project),
  '.config/opencode/opencode.json': {
    $schema: 'https://opencode.ai/config.json',
    model: 'mock/m1',
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
        models: { m1: {}, m2: { reasoning: true } },
      },
    },
  },
  '.pi/agent/models.json': {
    providers: {
      mock: {
        baseUrl: `${url}/v1`,
        api: 'openai-completions',
        apiKey: 'dummy',
        models: [{ id: 'm1' }, { id: 'm2', reasoning: true }],
      },
    },
  },
  '.pi/agent/settings.json': { defaultProvider: 'mock', defaultModel: 'm1' },
  '.gemini/settings.json': {
    security: { auth: { selectedType: 'gemini-api-key' } },
    model: { name: 'gemini-2.5-flash' },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
  },
  '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
  '.copilot/config.json': { trustedFolders: [project] },
});
