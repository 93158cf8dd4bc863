import * as z from 'zod';
import { id, method, path } from './api-method.ts';
import { MAX_REFERENCES, MAX_UPLOAD_BYTES, MAX_UPLOAD_MB } from './terminal-limits.ts';

const position = z.int().positive().optional();

/** Files that pass through a terminal. A path is as a program printed it: relative, with `~`, or a `file://` address. */
export const TERMINAL_API = {
  /** For each path, the whole path of the regular file that it names, or null. */
  'terminal.findFiles': method<(string | null)[]>()({ id, paths: z.array(path).max(MAX_REFERENCES) }),
  /** Opens the file in the user's editor. */
  'terminal.openFile': method()({ id, path, line: position, column: position }),
  /** Keeps a pasted or dropped file until the session is removed, and returns its path. */
  'terminal.saveFile': method<string>()({
    id,
    name: z.string().max(1000),
    base64: z
      .string()
      .max(Math.ceil(MAX_UPLOAD_BYTES / 3) * 4, `The file is larger than ${MAX_UPLOAD_MB} MB`),
  }),
};
