import { extraArgsProblem, type HarnessRegistration } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import {
  type ProjectSettings,
  projectSettingsSchema,
  type Settings,
  settingsSchema,
} from '../../shared/settings.ts';
import { parseInput } from '../../shared/validation.ts';
import { parseJsonc } from './jsonc.ts';

export type Roster = readonly HarnessRegistration[];

/** The error names the line or the key at fault. */
export function parseSettings(text: string, roster: Roster): Settings {
  return checked(parseInput(settingsSchema, parseJsonc(text)), roster);
}

export function parseProjectSettings(text: string, roster: Roster): ProjectSettings {
  return checked(parseInput(projectSettingsSchema, parseJsonc(text)), roster);
}

function checked<Parsed extends ProjectSettings>(settings: Parsed, roster: Roster): Parsed {
  const find = (id: string) => roster.find((harness) => harness.id === id);
  const unknown = `There is no such harness. The ids are ${roster.map(({ id }) => id).join(', ')}.`;
  for (const [id, own] of Object.entries(settings.harnesses ?? {})) {
    const harness = find(id);
    const problem = harness ? harnessProblem(own, harness) : unknown;
    if (problem) throw new ReinsError('invalid', `harnesses.${id}: ${problem}`);
  }
  for (const [name, { harness }] of Object.entries(settings.personas ?? {})) {
    if (!find(harness)) throw new ReinsError('invalid', `personas.${name}.harness: ${unknown}`);
  }
  return settings;
}

function harnessProblem(own: Settings['harnesses'][string], harness: HarnessRegistration) {
  const unknown = Object.keys(own.options ?? {}).find(
    (id) => !harness.options?.some((option) => option.id === id),
  );
  if (unknown !== undefined) return `${harness.label} has no option "${unknown}".`;
  for (const [name, { keyId, keyEnv, baseUrl }] of Object.entries(own.accounts ?? {})) {
    if (keyId && keyEnv) return `The account "${name}" has both a stored key and a variable.`;
    if (!keyId && !keyEnv && !baseUrl) return `The account "${name}" needs a key, a variable or a base URL.`;
  }
  if (own.account !== undefined && !named(own.accounts, own.account)) {
    return `${harness.label} has no account "${own.account}".`;
  }
  return extraArgsProblem(harness, own.extraArgs ?? []);
}
