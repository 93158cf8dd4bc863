import { dataPath, type Provider } from '@reins/harness-sdk';

/** Aider has no ids, so a conversation is a pair of files. Restoring new ones restores nothing. */
const open = ({ id }: { id: string }) => ({
  args: [
    ...['--chat-history-file', dataPath(`${id}.md`)],
    ...['--input-history-file', dataPath(`${id}.input`)],
    '--restore-chat-history',
  ],
});

export const provider: Provider = {
  // By default it commits, the user's own changes too, and offers to edit .gitignore.
  base: () => ({ args: ['--no-auto-commits', '--no-dirty-commits', '--no-gitignore'] }),
  create: open,
  resume: open,
  auth: ({ apiKey, baseUrl }) => ({
    env: {
      ...(apiKey && { AIDER_OPENAI_API_KEY: apiKey }),
      ...(baseUrl && { AIDER_OPENAI_API_BASE: baseUrl }),
    },
  }),
  model: (model) => ({ args: ['--model', model] }),
  effort: (effort) => ({ args: ['--reasoning-effort', effort] }),
  policy: (policy) => ({
    args: ['--chat-mode', policy === 'plan' ? 'ask' : 'code'],
    env: { AIDER_YES_ALWAYS: String(policy === 'unrestricted') },
  }),
};
