import type { Provider } from '@reins/harness-sdk';

// Fill only the slots that the CLI has a safe per-launch surface for. See docs/harness-authoring.md.
export const provider: Provider = {
  model: (model) => ({ args: ['--model', model] }),
  prompt: (prompt) => ({ args: ['--', prompt] }),
};
