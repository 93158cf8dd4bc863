import { asProse, type Provider, UnsupportedRequest } from '@reins/harness-sdk';

const POLICY_ARGS: Record<string, string[]> = { plan: ['--mode', 'plan'], unrestricted: ['--force'] };

/** An id that it has not seen starts a chat under that id. */
const open = ({ id }: { id: string }) => ({ args: [`--resume=${id}`] });

export const provider: Provider = {
  create: open,
  resume: open,
  auth({ apiKey, baseUrl }) {
    if (baseUrl !== undefined || !apiKey)
      throw new UnsupportedRequest('Cursor CLI takes a key, but no base URL.');
    return { env: { CURSOR_API_KEY: apiKey } };
  },
  model: (model) => ({ args: ['--model', model] }),
  policy: (policy) => ({ args: POLICY_ARGS[policy] }),
  prompt: (prompt) => ({ args: [asProse(prompt)] }),
};
