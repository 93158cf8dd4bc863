import { z } from 'zod';

/** These become argv words, so none can start with a hyphen or hold a space. */
export const modelName = z
  .string()
  .regex(/^\w[\w.:/@[\]-]{0,199}$/, 'A model name is letters, digits and . : / @ [ ] -');
export const effortName = z.string().regex(/^[a-z]{1,20}$/, 'An effort is a lower-case word');
export const nativeId = z.string().regex(/^\w[\w-]{0,127}$/);
