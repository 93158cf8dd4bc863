import { extraArgsProblem, type HarnessRegistration } from '@reins/harness-sdk';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { ReinsError } from '../../shared/errors.ts';
import { type Settings, settingsSchema } from '../../shared/settings.ts';
import { parseInput } from '../../shared/validation.ts';

/** Reads JSON with comments. The error names the line or the key at fault. */
export function parseSettings(text: string, roster: readonly HarnessRegistration[]): Settings {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const what = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new ReinsError('invalid', `Line ${line}: ${what.toLowerCase()}.`);
  }

  const settings = parseInput(settingsSchema, value === undefined ? {} : value);
  for (const [id, own] of Object.entries(settings.harnesses)) {
    const problem = harnessProblem(
      own,
      roster.find((harness) => harness.id === id),
    );
    if (problem) throw new ReinsError('invalid', `harnesses.${id}: ${problem}`);
  }
  return settings;
}

function harnessProblem(
  own: Settings['harnesses'][string],
  harness: HarnessRegistration | undefined,
): string | undefined {
  if (!harness) return 'There is no such harness.';
  const unknown = Object.keys(own.options ?? {}).find(
    (id) => !harness.options?.some((option) => option.id === id),
  );
  if (unknown !== undefined) return `${harness.label} has no option "${unknown}".`;
  return extraArgsProblem(harness, own.extraArgs ?? []);
}
