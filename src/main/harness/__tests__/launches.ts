import { capabilitiesOf, policiesOf } from '@reins/harness-sdk';
import { settingsSchema } from '../../../shared/settings.ts';
import { forwarder } from '../../callbacks/forwarder.ts';
import { planLaunch } from '../../launch/plan.ts';
import { launchPolicy } from '../../launch/policy.ts';

const NEW_ID = '11111111-1111-4111-8111-111111111111';
export const OLD_ID = '22222222-2222-4222-8222-222222222222';

export const TARGET = {
  sessionId: 'session',
  token: 'canary-token',
  cwd: '/work dir',
  folder: '/launch',
  dataFolder: '/data',
  packsFolder: '/packs',
  sourceTranscript: `/transcripts/${OLD_ID}`,
  userEnv: { HOME: '/home' },
  secrets: { key: 'canary-key' },
};

export const AMBIENT = {
  mcp: { name: 'reins', url: 'http://127.0.0.1:1234/mcp', tokenEnv: 'REINS_TOKEN' },
  guidance: 'Be brief.',
  hooks: forwarder,
};

const packPath = (name) => ({ $handle: 'path', in: 'packs', name });

/** What is asked for to try each capability. */
const TRIALS = {
  prompt: { prompt: 'Fix the build.' },
  model: { model: 'vendor/some-model' },
  effort: { effort: 'high' },
  role: { role: 'reviewer' },
  auth: { auth: { apiKey: { $handle: 'secret', name: 'key' } }, model: 'vendor/some-model' },
  packs: {
    packs: [
      {
        name: 'kit',
        folder: packPath('kit'),
        skills: packPath('kit/skills'),
        agents: packPath('kit/agents'),
      },
    ],
  },
  resume: { conversation: { kind: 'resume', id: OLD_ID }, guidance: 'Be brief.' },
  fork: { conversation: { kind: 'fork', from: OLD_ID, id: NEW_ID } },
};

export const plan = (harness, request) =>
  planLaunch(
    harness,
    { conversation: { kind: 'new', id: NEW_ID }, policy: policiesOf(harness)[0], ...request },
    TARGET,
  );

/** Named requests that between them reach every profile, policy, option and slot of a harness. */
export function requestsFor(harness) {
  const requests = {};
  for (const profile of harness.profiles) {
    requests[`profile ${profile.id}`] = {
      ...AMBIENT,
      policy: launchPolicy(harness, profile, undefined, settingsSchema.parse({})).policy,
      ...(profile.posture === 'resume' && { conversation: { kind: 'pick' } }),
    };
  }
  for (const policy of policiesOf(harness)) requests[`policy ${policy}`] = { policy };

  const unlocked = {};
  for (const { id, default: on, unlocks } of harness.options ?? []) {
    requests[`option ${id}`] = { ...(unlocks && AMBIENT), options: { [id]: !on } };
    if (unlocks) unlocked[id] = true;
  }
  for (const [capability, trial] of Object.entries(TRIALS)) {
    if (capabilitiesOf(harness).includes(capability)) requests[capability] = trial;
    else if (capabilitiesOf(harness, unlocked).includes(capability))
      requests[capability] = { ...AMBIENT, ...trial, options: unlocked };
  }
  return requests;
}
