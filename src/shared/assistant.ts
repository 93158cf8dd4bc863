export const ASSISTANT_PROVIDERS = {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  compatible: 'OpenAI-compatible',
} as const;
export type AssistantProvider = keyof typeof ASSISTANT_PROVIDERS;
export const PROVIDER_IDS = Object.keys(ASSISTANT_PROVIDERS) as AssistantProvider[];

export const MAX_MEMORY_BYTES = 8192;
/** Of a longer selection, the end is explained. */
const MAX_SELECTION_LENGTH = 20_000;

/** Each provider has an account of its own, so a change of provider can never send it another's key. */
export const accountFor = (provider: AssistantProvider) => `assistant-${provider}`;

export function explainPrompt(selection: string): string {
  const text = selection.trim().slice(-MAX_SELECTION_LENGTH).toWellFormed();
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `Explain this output from my terminal:\n\n${fence}\n${text}\n${fence}`;
}
