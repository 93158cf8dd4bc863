import { type AssistantMessage, InMemoryCredentialStore } from '@earendil-works/pi-ai';
import { ModelRuntime } from '@earendil-works/pi-coding-agent';
import { UNKNOWN_MODEL } from '@reins/harness-sdk';
import { ASSISTANT_PROVIDERS, type AssistantProvider } from '../../../shared/assistant.ts';
import { ReinsError } from '../../../shared/errors.ts';
import type { ModelChoice } from '../protocol.ts';

const COMPLETE_LIMIT_MS = 60_000;
const APIS = {
  anthropic: 'anthropic-messages',
  openai: 'openai-responses',
  compatible: 'openai-completions',
} as const;

/** It reads none of the user's logins or models, and asks no server for its catalogue. */
const emptyRuntime = () =>
  ModelRuntime.create({
    credentials: new InMemoryCredentialStore(),
    modelsPath: null,
    allowModelNetwork: false,
  });

export async function listModels(provider: AssistantProvider): Promise<string[]> {
  return (await emptyRuntime()).getModels(provider).map(({ id }) => id);
}

export async function openModel({ provider, model: id, baseUrl, key }: ModelChoice) {
  const runtime = await emptyRuntime();
  if (!runtime.getModel(provider, id)) {
    const address = baseUrl ?? runtime.getModels(provider)[0]?.baseUrl ?? '';
    runtime.registerProvider(provider, {
      api: APIS[provider],
      baseUrl: address,
      models: [{ id, name: id, ...UNKNOWN_MODEL }],
    });
  } else if (baseUrl) runtime.registerProvider(provider, { baseUrl });
  // A local server wants no key, but the client will not go without one.
  await runtime.setRuntimeApiKey(provider, key ?? 'none');
  const model = runtime.getModel(provider, id);
  if (!model)
    throw new ReinsError('refused', `The model "${id}" cannot be used. ${runtime.getError() ?? ''}`);
  return { runtime, model };
}

export function textOf(content: string | readonly { type: string; text?: string }[]): string {
  return typeof content === 'string'
    ? content
    : content.flatMap(({ type, text }) => (type === 'text' ? (text ?? []) : [])).join('\n');
}

/** Says what a provider's error means for the user, and then gives its own words. */
export function failureOf(
  { errorMessage = '' }: AssistantMessage,
  { provider, baseUrl }: ModelChoice,
): ReinsError {
  const who = baseUrl ?? ASSISTANT_PROVIDERS[provider];
  const meanings: [RegExp, string][] = [
    [/\b40[13]\b/, `${who} refused the key. Check it in Settings.`],
    [/\b429\b/, `${who} has a rate limit or quota that is used up. Try again later.`],
    [/connection error|fetch failed|ECONNREFUSED|ENOTFOUND|timed out/i, `${who} could not be reached.`],
    [/terminated|stream ended|premature|ECONNRESET/i, `The answer from ${who} broke off.`],
  ];
  const meaning = meanings.find(([pattern]) => pattern.test(errorMessage))?.[1] ?? `${who} gave an error.`;
  return new ReinsError('refused', `${meaning} (${errorMessage.slice(0, 500)})`);
}

export async function complete({
  model: choice,
  system,
  text,
}: {
  model: ModelChoice;
  system: string;
  text: string;
}): Promise<string> {
  const { runtime, model } = await openModel(choice);
  const answer = await runtime.completeSimple(
    model,
    { systemPrompt: system, messages: [{ role: 'user', content: text, timestamp: Date.now() }] },
    { maxRetries: 0, signal: AbortSignal.timeout(COMPLETE_LIMIT_MS) },
  );
  if (answer.stopReason === 'error') throw failureOf(answer, choice);
  // Half a command can do something quite different.
  if (answer.stopReason !== 'stop') throw new ReinsError('refused', 'The model did not finish its answer.');
  return textOf(answer.content);
}
