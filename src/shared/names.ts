import * as z from 'zod';

/** These become argv words, so none can start with a hyphen or hold a space. */
export const modelName = z
  .string()
  .regex(/^\w[\w.:/@[\]-]{0,199}$/, 'A model name is letters, digits and . : / @ [ ] -');
export const effortName = z.string().regex(/^[a-z]{1,20}$/, 'An effort is a lower-case word');
export const nativeId = z.string().regex(/^\w[\w-]{0,127}$/);
/** Of an account, persona or pack. It is a step in a settings key and may be a folder's name. */
export const shortName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,49}$/, 'A name is up to 50 letters, digits, hyphens and underscores');
