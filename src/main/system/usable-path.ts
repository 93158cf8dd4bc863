import { accessSync, constants, type Stats, statSync } from 'node:fs';

/** The details of a program that this user may run or a folder that they may enter. Otherwise nothing. */
export function statIfUsable(path: string): Stats | undefined {
  try {
    // Most paths of a search do not exist, and an exception for each would be slow.
    const found = statSync(path, { throwIfNoEntry: false });
    if (found) accessSync(path, constants.X_OK);
    return found;
  } catch {
    return undefined;
  }
}
