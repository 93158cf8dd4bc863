import { join } from 'node:path';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { type Machine, onHost } from '../machines/machine.ts';
import type { Session } from '../sessions/session.ts';
import { newId } from '../system/tokens.ts';

/** With a prefix, and at four bytes each, this stays under the 255 bytes of a file name. */
const MAX_NAME_CHARACTERS = 50;

/** Unique, and needs no quotes. It keeps the end of the name, since agents tell an image by its extension. */
export function savedName(name: string): string {
  const kept = [...name.replace(/[^\p{L}\p{N}._-]+/gu, '-')].slice(-MAX_NAME_CHARACTERS).join('');
  return `${newId()}-${kept}`;
}

export function pastedFolder(machine: Machine, { id, folder }: Session): string {
  return machine.host === null ? join(folder.path, 'pasted') : `${machine.home}/.cache/reins/pasted/${id}`;
}

/** Returns the path at which the session's program finds the file. */
export async function saveFile(
  machine: Machine,
  session: Session,
  name: string,
  bytes: Buffer,
): Promise<string> {
  const path = join(pastedFolder(machine, session), savedName(name));
  try {
    await machine.writeFile(path, bytes);
    return path;
  } catch (error) {
    throw new ReinsError('refused', `${name} could not be saved${onHost(machine)}: ${messageOf(error)}`);
  }
}
