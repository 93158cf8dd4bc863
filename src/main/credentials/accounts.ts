import { type Auth, type HarnessRegistration, whyUnavailable } from '@reins/harness-sdk';
import type { ApiInput } from '../../shared/api.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import type { Account, Settings } from '../../shared/settings.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Env } from '../system/session-env.ts';
import { newId } from '../system/tokens.ts';
import type { Keychain } from './keychain.ts';

/** What an account gives a launch. The provider gets `auth`, and only the plan gets `secrets`. */
export interface SignIn {
  auth: Auth;
  secrets: Record<string, string>;
}

/** Accounts are described in the user's settings. Their keys are in the keychain or the environment. */
export class Accounts {
  readonly #settings: SettingsFile;
  readonly #keychain: Keychain;
  readonly #read = new Map<string, string | undefined>();

  constructor(settings: SettingsFile, keychain: Keychain) {
    this.#settings = settings;
    this.#keychain = keychain;
  }

  async add(harness: HarnessRegistration, input: ApiInput<'accounts.add'>): Promise<void> {
    const { name, key, keyEnv, baseUrl } = input;
    const own = () => this.#settings.require().harnesses[harness.id];
    const why = whyUnavailable(harness, 'auth', own()?.options);
    if (why) throw new ReinsError('refused', `${harness.label} cannot use accounts. ${why}`);
    if (key && keyEnv) throw new ReinsError('invalid', 'Give a key or a variable, not both.');

    // Under a new id, so that a failure leaves the account that it would replace whole.
    const keyId = key && `${harness.id}-${newId()}`;
    if (key && keyId) {
      await this.#keychain.write(keyId, key).catch((error) => {
        throw new ReinsError(
          'refused',
          `${messageOf(error)} The key was not stored. Name an environment variable that holds it instead.`,
        );
      });
    }
    let unused = keyId;
    try {
      const replaced = named(own()?.accounts, name)?.keyId;
      this.#settings.set(['harnesses', harness.id, 'accounts', name], { baseUrl, keyEnv, keyId });
      unused = replaced;
      if (input.makeDefault) this.#settings.set(['harnesses', harness.id, 'account'], name);
    } finally {
      if (unused) await this.#keychain.remove(unused);
    }
  }

  /** The key goes first, so that none is left in the keychain with nothing to name it. */
  async remove(harness: HarnessRegistration, name: string): Promise<void> {
    const settings = this.#settings.require();
    const { keyId } = find(harness, name, settings);
    if (keyId) await this.#keychain.remove(keyId);
    if (settings.harnesses[harness.id]?.account === name)
      this.#settings.set(['harnesses', harness.id, 'account'], undefined);
    this.#settings.set(['harnesses', harness.id, 'accounts', name], undefined);
  }

  /** The key that an account has now, if the account is still there. */
  async keyOf(harness: string, name: string, env: Env): Promise<string | undefined> {
    const { keyEnv, keyId } = named(this.#settings.value.harnesses[harness]?.accounts, name) ?? {};
    if (keyEnv) return env[keyEnv];
    return keyId ? ((await this.#keychain.read(keyId)) ?? undefined) : undefined;
  }

  /** The key of every account. It rejects if the keychain will not give one that it should have. */
  async allKeys(env: Env): Promise<string[]> {
    const keys: (string | undefined)[] = [];
    for (const { keyEnv, keyId } of everyAccount(this.#settings.value)) {
      // An id never gets another key.
      if (keyId && !this.#read.has(keyId)) this.#read.set(keyId, await this.#keychain.read(keyId));
      keys.push(keyEnv && env[keyEnv], keyId && this.#read.get(keyId));
    }
    return keys.flatMap((key) => key || []);
  }

  /** Throws rather than let the CLI fall back to some other sign-in. */
  async signIn(harness: HarnessRegistration, name: string, settings: Settings, env: Env): Promise<SignIn> {
    const { baseUrl, keyEnv, keyId } = find(harness, name, settings);
    const refuse = (why: string): never => {
      throw new ReinsError('refused', `The account "${name}" cannot be used. ${why}`);
    };
    let apiKey: string | undefined;
    if (keyEnv) {
      apiKey =
        env[keyEnv] ||
        refuse(`${keyEnv} is not set. Export it in your shell's profile, then run "reins doctor".`);
    } else if (keyId) {
      apiKey =
        (await this.#keychain.read(keyId).catch((error) => refuse(messageOf(error)))) ??
        refuse('Its key is not in the keychain. Add the account again.');
    }
    return apiKey === undefined
      ? { auth: { baseUrl }, secrets: {} }
      : { auth: { baseUrl, apiKey: { $handle: 'secret', name: 'apiKey' } }, secrets: { apiKey } };
  }
}

function find(harness: HarnessRegistration, name: string, settings: Settings): Account {
  const accounts = settings.harnesses[harness.id]?.accounts ?? {};
  const account = named(accounts, name);
  if (account) return account;
  const others = Object.keys(accounts).join(', ');
  throw new ReinsError(
    'not-found',
    `${harness.label} has no account "${name}".${others && ` It has ${others}.`} ` +
      `"reins account add ${harness.id} ${name}" or Settings adds it.`,
  );
}

const everyAccount = ({ harnesses }: Settings) =>
  Object.values(harnesses).flatMap(({ accounts = {} }) => Object.values(accounts));

export const keyVariablesIn = (settings: Settings) =>
  everyAccount(settings).flatMap(({ keyEnv }) => keyEnv ?? []);
