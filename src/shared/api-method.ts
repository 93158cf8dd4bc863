import * as z from 'zod';
import { COLUMNS, ROWS } from './terminal-limits.ts';

/** Declares one call of the API: `method<Result>()({ …the input's keys… })`. */
export function method<Result = null>() {
  return <Shape extends z.ZodRawShape>(shape: Shape) =>
    ({ input: z.strictObject(shape) }) as { input: z.ZodObject<Shape, z.core.$strict>; result: Result };
}

/** Linux allows 128 KiB in one argv word. */
export const MAX_PROMPT_BYTES = 120_000;

export const prompt = z
  .string()
  .max(MAX_PROMPT_BYTES, `The text is longer than ${MAX_PROMPT_BYTES} bytes`)
  .regex(/^[^\0]*$/, 'The text cannot hold a NUL byte');
export const id = z.string().min(1).max(200);
export const size = z.strictObject({
  cols: z.int().min(COLUMNS.min).max(COLUMNS.max),
  rows: z.int().min(ROWS.min).max(ROWS.max),
});
/** The messages of the `needs-consent` and `drifted` errors that the user has agreed to, one after another. */
export const consent = z.string().optional();
export const path = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, 'A path cannot hold a NUL byte');
