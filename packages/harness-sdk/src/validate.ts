import { policiesOf } from './capabilities.ts';
import { type HarnessRegistration, SCOPES } from './registration.ts';

/** Ids are typed on the command line and used as settings keys and folder names. */
const ID = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;

export function rosterProblems(roster: readonly HarnessRegistration[]): string[] {
  const problems: string[] = [];
  const ids = new Set<string>();
  const owners = new Map<string, string>();

  for (const harness of roster) {
    const report = (problem: string) => problems.push(`Harness "${harness.id}" ${problem}.`);
    if (!ID.test(harness.id)) report('needs an id of lower-case words joined by hyphens');
    if (ids.has(harness.id)) report('is registered twice');
    ids.add(harness.id);
    if (harness.label.trim() === '') report('has a blank label');
    if (typeof harness.command === 'string' && harness.command.trim() === '') report('has a blank command');

    for (const { id, posture } of harness.profiles) {
      const owner = owners.get(id);
      if (!ID.test(id)) report(`has the profile "${id}", which is not lower-case words joined by hyphens`);
      if (owner !== undefined) report(`claims the profile "${id}", which "${owner}" already owns`);
      owners.set(id, owner ?? harness.id);
      if (posture === 'resume' && !harness.provider.pick) report(`has the profile "${id}" but no pick slot`);
      if (posture === 'unrestricted' && !policiesOf(harness).includes('unrestricted')) {
        report(`has the profile "${id}" but no unrestricted policy`);
      }
    }
    if (!harness.profiles.some(({ id }) => id === harness.defaultProfile)) {
      report(`names the unknown default profile "${harness.defaultProfile}"`);
    }

    const scopes = harness.supportedScopes;
    if (scopes.length === 0) report('supports no scope');
    if (new Set(scopes).size < scopes.length) report('lists a scope twice');
    for (const scope of scopes) if (!SCOPES.includes(scope)) report(`lists the unknown scope "${scope}"`);

    if (policiesOf(harness).length === 0) report('has a policy slot but lists no policies');
    if (harness.policies && !harness.provider.policy) report('lists policies but has no policy slot');
  }
  return problems;
}

/** Checks a roster as it loads, and throws with every problem at once. */
export function defineRoster(roster: readonly HarnessRegistration[]): readonly HarnessRegistration[] {
  const problems = rosterProblems(roster);
  if (problems.length > 0) throw new Error(`The harness roster is invalid:\n${problems.join('\n')}`);
  return Object.freeze([...roster]);
}
