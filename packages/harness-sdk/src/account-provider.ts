import { UnsupportedRequest } from './compose.ts';

/**
 * The provider that an account belongs to, in a CLI that names its models `provider/model`. Without one the
 * launch is refused, as the key would go to whichever provider the CLI used last.
 */
export function accountProvider(label: string, model: unknown): string {
  const provider = typeof model === 'string' ? /^([^/]+)\/./.exec(model)?.[1] : undefined;
  if (provider !== undefined) return provider;
  throw new UnsupportedRequest(
    `${label} needs a model in the form provider/model with an account, to know which provider the account is for.`,
  );
}

/** For the sandbox of a CLI that works with any vendor's models. Users add others in their settings. */
export const MODEL_VENDORS = {
  variables: ['ANTHROPIC_', 'OPENAI_', 'OPENROUTER_'],
  domains: ['*.anthropic.com', '*.openai.com', 'openrouter.ai'],
} as const;

/** What is assumed of a model that no catalogue knows, such as one behind an OpenAI-compatible address. */
export const UNKNOWN_MODEL = {
  ...{ reasoning: false, input: ['text' as const], contextWindow: 128_000, maxTokens: 8192 },
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
};
