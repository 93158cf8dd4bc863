import { isWider, POLICIES } from '@reins/harness-sdk';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsSchema } from '../../../shared/settings.ts';
import { mergeLayers } from '../layers.ts';
import { parseProjectSettings, parseSettings } from '../parse-settings.ts';

const roster = [{ id: 'toy-cli', label: 'Toy' }];
const merge = (user, project = {}, ...variables) =>
  mergeLayers({
    user: settingsSchema.parse(user),
    userKeys: Object.keys(user),
    project,
    variables,
    harnessIds: ['toy-cli'],
  });

test('each value comes from the last layer that states it, and says so', () => {
  const { values } = merge(
    {
      theme: 'dark',
      guidance: 'Mine.',
      harnesses: { 'toy-cli': { model: 'a', effort: 'low', enabled: true } },
    },
    { maxPolicy: 'auto', guidance: 'Ours.', harnesses: { 'toy-cli': { model: 'b', effort: 'high' } } },
    { REINS_TOY_CLI_MODEL: 'host' },
    { REINS_TOY_CLI_MODEL: 'caller' },
  );
  expect(Object.fromEntries(values.map(({ key, value, origin }) => [key, [value, origin]]))).toMatchObject({
    theme: ['dark', 'user'],
    fontSize: [13, 'default'],
    defaultPolicy: ['ask', 'default'],
    maxPolicy: ['auto', 'project'],
    guidance: ['Mine.\n\nOurs.', 'user + project'],
    'harnesses.toy-cli.enabled': [true, 'user'],
    'harnesses.toy-cli.effort': ['high', 'project'],
    'harnesses.toy-cli.model': ['caller', 'REINS_TOY_CLI_MODEL'],
  });
});

test('a project widens no policy, and a variable does not widen the limit', async () => {
  const policy = fc.constantFrom(...POLICIES);
  const maybe = fc.option(policy, { nil: undefined });
  const layer = fc.record({ defaultPolicy: policy, maxPolicy: policy, persona: maybe });
  const asSettings = ({ persona, ...rest }) => ({
    ...rest,
    personas: { p: { harness: 'toy-cli', policy: persona } },
  });
  await fc.assert(
    fc.property(layer, layer, policy, (user, project, variable) => {
      const { settings } = merge(asSettings(user), asSettings(project), { REINS_MAX_POLICY: variable });
      expect(isWider(settings.maxPolicy, user.maxPolicy)).toBe(false);
      expect(isWider(settings.defaultPolicy, user.defaultPolicy)).toBe(false);
      const ofPersona = settings.personas.p.policy ?? settings.defaultPolicy;
      expect(isWider(ofPersona, user.persona ?? user.defaultPolicy)).toBe(false);
    }),
    { seed: 3 },
  );
});

test('a wrong variable is named', () => {
  expect(() => merge({}, {}, { REINS_DEFAULT_POLICY: 'yolo' })).toThrow(/REINS_DEFAULT_POLICY/);
});

test.for(['account', 'accounts', 'baseUrl', 'apiKey', 'extraArgs', 'options', 'enabled'])(
  'a project cannot set %s',
  (key) => {
    const text = JSON.stringify({ harnesses: { 'toy-cli': { [key]: 'x' } } });
    expect(() => parseProjectSettings(text, roster)).toThrow(`Unrecognized key: "${key}"`);
  },
);

test.for([{ apiKey: 'sk-canary' }, { keyEnv: 'sk-canary' }, { baseUrl: 'https://me:sk-canary@localhost' }])(
  'a key in the settings is refused without being repeated: %j',
  (account) => {
    const text = JSON.stringify({ harnesses: { 'toy-cli': { accounts: { work: account } } } });
    expect(() => parseSettings(text, roster)).toThrow(/^harnesses\.toy-cli\.accounts\.work(?!.*canary)/);
  },
);
