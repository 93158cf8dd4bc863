import { isJsonObject, isWider, type Json, narrower, type Policy } from '@reins/harness-sdk';
import type { LayeredSettings, SettingValue } from '../../shared/config-api.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import { type ProjectSettings, type Settings, settingsSchema } from '../../shared/settings.ts';
import { parseInput } from '../../shared/validation.ts';
import type { Env } from '../system/session-env.ts';

export interface Layers {
  user: Settings;
  /** The top-level keys that the user's file states. The others are defaults. */
  userKeys: readonly string[];
  /** Only ever a trusted file's. */
  project: ProjectSettings;
  /** The host's, then the caller's. */
  variables: readonly Env[];
  harnessIds: readonly string[];
}

const variableFor = (...words: string[]) =>
  ['REINS', ...words]
    .join('_')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toUpperCase();

/** Later layers win, except that nothing widens `maxPolicy` and a project widens nothing. */
export function mergeLayers(layers: Layers): Omit<LayeredSettings, 'projectFile'> {
  const { user, userKeys, project, harnessIds } = layers;
  const settings = structuredClone(user);
  const origins = new Map(userKeys.map((key) => [key, 'user']));

  const narrow = (key: 'defaultPolicy' | 'maxPolicy', policy: Policy | undefined, origin: string) => {
    if (policy === undefined || isWider(policy, settings[key])) return;
    settings[key] = policy;
    origins.set(key, origin);
  };
  const setForHarness = (id: string, values: object, origin: string) => {
    settings.harnesses[id] = { ...settings.harnesses[id], ...values };
    for (const key of Object.keys(values)) origins.set(`harnesses.${id}.${key}`, origin);
  };

  narrow('defaultPolicy', project.defaultPolicy, 'project');
  narrow('maxPolicy', project.maxPolicy, 'project');
  if (project.guidance) {
    settings.guidance = joinGuidance(user.guidance, project.guidance);
    origins.set('guidance', user.guidance ? 'user + project' : 'project');
  }
  for (const [id, own] of Object.entries(project.harnesses ?? {})) setForHarness(id, own, 'project');
  for (const [name, persona] of Object.entries(project.personas ?? {})) {
    // It gets no more than the same launch would have got without the project's file.
    const shadowed = named(user.personas, name)?.policy;
    const limit = shadowed ?? user.defaultPolicy;
    const policy = persona.policy ?? shadowed;
    settings.personas[name] = policy ? { ...persona, policy: narrower(policy, limit) } : persona;
    origins.set(`personas.${name}`, 'project');
  }

  for (const env of layers.variables) {
    for (const key of ['defaultPolicy', 'maxPolicy', 'guidance'] as const) {
      const name = variableFor(key);
      if (env[name] === undefined) continue;
      const given = fromVariable(name, { [key]: env[name] });
      if (key === 'maxPolicy') {
        narrow(key, given[key], name);
      } else {
        Object.assign(settings, { [key]: given[key] });
        origins.set(key, name);
      }
    }
    for (const id of harnessIds) {
      for (const key of ['model', 'effort', 'account']) {
        const name = variableFor(id, key);
        if (env[name] === undefined) continue;
        const given = fromVariable(name, { harnesses: { [id]: { [key]: env[name] } } });
        setForHarness(id, given.harnesses[id] ?? {}, name);
      }
    }
  }

  const { $schema: _, ...listed } = settings;
  return { settings, values: leaves(listed as Json, '', 'default', origins) };
}

export function joinGuidance(...parts: (string | undefined)[]): string {
  return parts
    .map((part) => part?.trim())
    .filter(Boolean)
    .join('\n\n');
}

function fromVariable(name: string, partial: object): Settings {
  try {
    return parseInput(settingsSchema, partial);
  } catch (error) {
    throw new ReinsError('invalid', `The variable ${name} cannot be used. ${messageOf(error)}`);
  }
}

function leaves(value: Json, key: string, inherited: string, origins: Map<string, string>): SettingValue[] {
  const origin = origins.get(key) ?? inherited;
  if (!isJsonObject(value)) return [{ key, value, origin }];
  return Object.entries(value).flatMap(([step, inner]) =>
    leaves(inner, key ? `${key}.${step}` : step, origin, origins),
  );
}
