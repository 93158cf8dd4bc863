import type { HarnessRegistration, Profile } from '@reins/harness-sdk';
import type { ApiInput } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import type { Persona, Settings } from '../../shared/settings.ts';
import type { SessionRecord } from '../store/records.ts';
import { launchPolicy, type PolicyChoice } from './policy.ts';

/** What a session is given at its first launch, and again at every later one. */
export type Choices = Pick<SessionRecord, 'model' | 'effort' | 'role' | 'account' | 'persona' | 'sandbox'>;

type Asked = Pick<ApiInput<'sessions.launch'>, keyof Choices | 'policy'>;

export function choicesOf({ model, effort, role, account, persona, sandbox }: Choices): Choices {
  return { model, effort, role, account, persona, sandbox };
}

export function findPersona(settings: Settings, name: string): Persona {
  const persona = named(settings.personas, name);
  if (persona) return persona;
  const known = Object.keys(settings.personas).join(', ');
  const next = known ? `The personas are ${known}.` : 'Add one in Settings.';
  throw new ReinsError('invalid', `There is no persona "${name}". ${next}`);
}

/** What was asked for wins over the persona, and the persona over the settings. */
export function choose(
  harness: HarnessRegistration,
  profile: Profile,
  asked: Asked,
  settings: Settings,
): Choices & PolicyChoice {
  const name = asked.persona;
  const persona = name === undefined ? undefined : findPersona(settings, name);
  if (persona && persona.harness !== harness.id) {
    throw new ReinsError('invalid', `The persona "${name}" is for ${persona.harness}, not ${harness.id}.`);
  }
  const defaults = settings.harnesses[harness.id];
  return {
    ...launchPolicy(harness, profile, asked.policy, settings, persona?.policy),
    model: asked.model ?? persona?.model ?? defaults?.model ?? null,
    effort: asked.effort ?? persona?.effort ?? defaults?.effort ?? null,
    role: asked.role ?? persona?.role ?? null,
    account: asked.account === undefined ? (defaults?.account ?? null) : asked.account,
    sandbox: asked.sandbox,
    persona: name === undefined ? null : { name, guidance: persona?.guidance ?? '' },
  };
}
