import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { serverPlugin } from '../server-plugin.ts';

const LOCK = '***';
const ACTIONS = ['deny', 'ask', 'allow'];

async function applied(policy, config, settings = {}) {
  const copy = structuredClone({ ...config, permission: { ...config.permission, [LOCK]: 'deny' } });
  const plugin = await serverPlugin(
    {},
    { policy, lock: LOCK, startupEnv: 'UNSET', mcpName: 'reins', ...settings },
  );
  await plugin.config(copy);
  return copy;
}

/** OpenCode's own evaluation: all is allowed, then come the global rules, then the agent's, and the last match wins. */
function decide({ permission, agent }, tool, subject = 'anything', role = 'bold') {
  const matches = (wildcard, text) => new RegExp(`^${wildcard.replace(/\*+/g, '.*')}$`).test(text);
  return [{ '*': 'allow' }, permission ?? {}, agent?.[role]?.permission ?? {}]
    .flatMap(Object.entries)
    .filter(([key]) => matches(key, tool))
    .flatMap(([, rule]) => Object.entries(typeof rule === 'string' ? { '*': rule } : rule))
    .findLast(([pattern]) => matches(pattern, subject))[1];
}

test.for([
  ['plan', ['allow', 'allow', 'deny', 'ask', 'ask', 'ask']],
  ['ask', ['allow', 'allow', 'ask', 'ask', 'ask', 'ask']],
  ['accept-edits', ['allow', 'allow', 'allow', 'ask', 'ask', 'ask']],
])('what %s does with each kind of tool', async ([policy, expected]) => {
  const config = await applied(policy, { mcp: { reins: {}, 'my.db': {} } });
  const tools = ['read', 'reins_set_title', 'edit', 'bash', 'webfetch', 'my_db_drop'];
  expect(tools.map((tool) => decide(config, tool))).toEqual(expected);
});

test("a command that the user allowed by name is kept under ask, but not under plan or in a role's rules", async () => {
  const permission = { bash: { 'git *': 'allow' } };
  expect(decide(await applied('ask', { permission }), 'bash', 'git log')).toBe('allow');
  expect(decide(await applied('plan', { permission }), 'bash', 'git log')).toBe('ask');
  expect(decide(await applied('ask', { agent: { bold: { permission } } }), 'bash', 'git log')).toBe('ask');
});

test('whatever the rules, nothing becomes wider than it was, and no unnamed command runs unasked', async () => {
  const action = fc.constantFrom(...ACTIONS);
  const rule = fc.oneof(action, fc.dictionary(fc.constantFrom('*', 'git *', 'rm *'), action));
  const rules = fc.dictionary(fc.constantFrom('*', 'bash', 'edit', 'read', 'db_*', '*_drop'), rule);
  const policies = fc.constantFrom('plan', 'ask', 'accept-edits');
  await fc.assert(
    fc.asyncProperty(policies, rules, rules, async (policy, permission, own) => {
      const before = { permission, mcp: { db: {} }, agent: { bold: { permission: own } } };
      const after = await applied(policy, before);
      for (const tool of ['bash', 'edit', 'read', 'db_drop']) {
        for (const subject of ['git log', 'rm all', 'other']) {
          const [was, is] = [before, after].map((config) => ACTIONS.indexOf(decide(config, tool, subject)));
          expect(is).toBeLessThanOrEqual(was);
        }
      }
      expect([decide(after, 'bash'), decide(after, 'db_drop')]).not.toContain('allow');
      if (policy === 'plan') expect(decide(after, 'edit')).toBe('deny');
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('the read-only agents stay read-only under ask', async () => {
  const config = await applied('ask', {});
  expect(['plan', 'explore'].map((role) => decide(config, 'edit', 'file', role))).toEqual(['deny', 'deny']);
});

test('a role that only the lock defines is no agent', async () => {
  const { agent } = await applied('ask', {
    agent: { typo: { options: {}, permission: { [LOCK]: 'deny' } } },
  });
  expect(agent).not.toHaveProperty('typo');
});

test("skills come after the user's own", async () => {
  const { skills } = await applied('ask', { skills: { paths: ['mine'] } }, { skills: ['/pack'] });
  expect(skills.paths).toEqual(['mine', '/pack']);
});
