import { resolve } from 'node:path';
import { capabilitiesOf, policiesOf } from '@reins/harness-sdk';
import { describe, expect, test } from 'vitest';
import { settingsSchema } from '../../../shared/settings.ts';
import { forwarder } from '../../callbacks/forwarder.ts';
import { planLaunch } from '../../launch/plan.ts';
import { launchPolicy } from '../../launch/policy.ts';
import { HARNESS_REGISTRATIONS } from '../registry.ts';

const NEW_ID = '11111111-1111-4111-8111-111111111111';
const OLD_ID = '22222222-2222-4222-8222-222222222222';
const TARGET = { sessionId: 'session', token: 'canary-token', cwd: '/work dir', folder: '/launch' };
const AMBIENT = {
  mcp: { name: 'reins', url: 'http://127.0.0.1:1234/mcp', tokenEnv: 'REINS_TOKEN' },
  guidance: 'Be brief.',
  hooks: forwarder,
};
const SETTINGS = settingsSchema.parse({});

describe.for(HARNESS_REGISTRATIONS.map((harness) => [harness.id, harness]))('%s', ([id, harness]) => {
  const can = (capability) => capabilitiesOf(harness).includes(capability);
  const plan = (request) =>
    planLaunch(
      harness,
      { conversation: { kind: 'new', id: NEW_ID }, policy: policiesOf(harness)[0], ...request },
      TARGET,
    );

  /** Each profile with all that the host offers, then one launch for each thing that can be asked for. */
  const requests = {
    ...Object.fromEntries(
      harness.profiles.map((profile) => [
        `profile ${profile.id}`,
        {
          ...AMBIENT,
          policy: launchPolicy(harness, profile, undefined, SETTINGS).policy,
          ...(profile.posture === 'resume' && { conversation: { kind: 'pick' } }),
        },
      ]),
    ),
    ...Object.fromEntries(policiesOf(harness).map((policy) => [`policy ${policy}`, { policy }])),
    ...Object.fromEntries(
      (harness.options ?? []).map((option) => [
        `option ${option.id}`,
        { options: { [option.id]: !option.default } },
      ]),
    ),
    ...(can('prompt') && { prompt: { prompt: 'Fix the build.' } }),
    ...(can('model') && { model: { model: 'some-model' } }),
    ...(can('effort') && { effort: { effort: 'high' } }),
    ...(can('resume') && { resume: { conversation: { kind: 'resume', id: OLD_ID }, guidance: 'Be brief.' } }),
    ...(can('fork') && { fork: { conversation: { kind: 'fork', from: OLD_ID, id: NEW_ID } } }),
  };

  test('launches match the golden file', async () => {
    const blocks = Object.entries(requests).map(([name, request]) => {
      const { args, env, files } = plan(request);
      const written = Object.entries(files).filter(([path]) => !path.endsWith('forward.sh'));
      return [
        `## ${name}`,
        `command ${typeof harness.command === 'string' ? harness.command : '(login shell)'}`,
        ...args.map((arg) => `arg ${arg}`),
        ...Object.entries(env).map(([variable, value]) => `env ${variable}=${value}`),
        ...written.map(([path, text]) => `file ${resolve(TARGET.folder, path)} ${text}`),
      ].join('\n');
    });
    await expect(`${blocks.join('\n\n')}\n`).toMatchFileSnapshot(`../${id}/__tests__/launches.golden`);
  });

  test('the token is in no argv and no file', () => {
    for (const request of Object.values(requests)) {
      const { args, files } = plan({ ...AMBIENT, ...request });
      expect(JSON.stringify([args, files])).not.toContain(TARGET.token);
    }
  });
});
