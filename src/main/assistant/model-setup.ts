import type { HarnessRegistration } from '@reins/harness-sdk';
import type { ApiInput } from '../../shared/api.ts';
import { accountFor } from '../../shared/assistant.ts';
import { ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import type { Accounts } from '../credentials/accounts.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Env } from '../system/session-env.ts';
import type { ModelChoice } from './protocol.ts';

export interface ModelParts {
  accounts: Accounts;
  /** The one that shares the assistant's SDK. The assistant's key is an account of it. */
  harness: HarnessRegistration;
  settings: SettingsFile;
}

export async function setUpModel(
  { accounts, harness, settings }: ModelParts,
  input: ApiInput<'assistant.setUp'>,
): Promise<void> {
  const { provider, model, baseUrl, key, keyEnv } = input;
  const name = accountFor(provider);
  const known = named(settings.require().harnesses[harness.id]?.accounts, name);
  if (provider === 'compatible' && !baseUrl)
    throw new ReinsError('invalid', 'Give the address of the endpoint, such as http://localhost:11434/v1.');
  if (key || keyEnv || !known || known.baseUrl !== baseUrl) {
    if (provider !== 'compatible' && !key && !keyEnv)
      throw new ReinsError('invalid', 'Give a key, or the variable that holds it.');
    await accounts.add(harness, { harness: harness.id, name, key, keyEnv, baseUrl, makeDefault: false });
  }
  settings.set(['assistant', 'provider'], provider);
  settings.set(['assistant', 'model'], model);
}

export async function chosenModel(
  { accounts, harness, settings }: ModelParts,
  env: Env,
): Promise<ModelChoice> {
  const { provider, model } = settings.require().assistant;
  if (!provider || !model)
    throw new ReinsError(
      'refused',
      'The assistant has no model yet. Choose one in Settings, or with "reins assistant setup".',
    );
  const { auth, secrets } = await accounts.signIn(harness, accountFor(provider), settings.value, env);
  return { provider, model, baseUrl: auth.baseUrl, key: secrets.apiKey };
}
