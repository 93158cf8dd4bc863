import type { z } from 'zod';
import { ReinsError } from './errors.ts';

const MAX_ISSUES_SHOWN = 3;

/** Parses untrusted input, or throws an error that names the keys at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`);
  throw new ReinsError('invalid', issues.join(' '));
}
