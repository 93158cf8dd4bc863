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

/** On a host it lies beside the folder of launches, because a resumed conversation still names its files. */
export function pastedFolder({ id, folder, record }: Session): string {
  const { remote } = record.launch;
  return remote ? join(remote.folder, '../../pasted', id) : join(folder.path, 'pasted');
}

/** Returns the path at which the session's program finds the file. */
export async function saveFile(
  machine: Machine,
  session: Session,
  name: string,
  bytes: Buffer,
): Promise<string> {
  const path = join(pastedFolder(session), savedName(name));
  try {
    await machine.writeFile(path, bytes);
    return path;
  } catch (error) {
    throw new ReinsError('refused', `${name} could not be saved${onHost(machine)}: ${messageOf(error)}`);
  }
}
