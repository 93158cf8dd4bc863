import { asProse, type Provider, UnsupportedRequest } from '@reins/harness-sdk';

const MODES: Record<string, string> = { plan: 'plan', unrestricted: 'bypass' };

export const provider: Provider = {
  base: () => ({ args: ['ai'] }),
  // Its --apikey flag would write the key to the user's config.
  auth({ apiKey, baseUrl }) {
    if (baseUrl !== undefined || !apiKey)
      throw new UnsupportedRequest('xmake ai takes a key, but no base URL.');
    return { env: { XMAKE_HARNESS_APIKEY: apiKey } };
  },
  // In env, because some of its flags are saved to the user's config.
  model: (model) => ({ env: { XMAKE_HARNESS_MODEL: model } }),
  policy: (policy) => ({ args: [`--mode=${MODES[policy] ?? 'default'}`] }),
  prompt: (prompt) => ({ args: [asProse(prompt)] }),
};
