import type { HarnessRegistration } from './registration.ts';

/**
 * Says what is wrong with a user's extra arguments, if anything. Only listed flags pass, so a flag that a
 * later release of the CLI adds cannot widen the policy.
 */
export function extraArgsProblem(harness: HarnessRegistration, args: readonly string[]): string | undefined {
  const flags = new Map(Object.entries(harness.extraFlags ?? {}));
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    const [flag = ''] = word.split('=', 1);
    const kind = flags.get(flag);
    if (kind === undefined || (kind === 'switch' && flag !== word)) {
      const allowed = flags.size > 0 ? `It accepts ${[...flags.keys()].join(', ')}.` : 'It accepts none.';
      return `"${word}" is not allowed as an extra argument for ${harness.label}. ${allowed}`;
    }
    if (kind === 'value' && flag === word && (args[++index] ?? '-').startsWith('-')) {
      return `The extra argument ${flag} for ${harness.label} needs a value.`;
    }
  }
  return undefined;
}
