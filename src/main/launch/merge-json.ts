import { isJsonObject, type JsonObject, mergeObjects } from '@reins/harness-sdk';
import { type ParseError, parse } from 'jsonc-parser';
import { ReinsError } from '../../shared/errors.ts';

/** Adds to a JSON object of the user's, which may be empty or hold comments. `what` names it in the error. */
export function mergeIntoJson(text: string, added: JsonObject, what: string): string {
  const errors: ParseError[] = [];
  const own: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length > 0 || !isJsonObject(own))
    throw new ReinsError('refused', `${what} is not a valid JSON object.`);
  return JSON.stringify(mergeObjects(own, added));
}
