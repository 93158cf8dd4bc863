import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type Json, showCall, showEdit } from '@reins/harness-sdk';
import type { ContentOf } from '../../shared/inbox-api.ts';
import { REDACTED } from '../credentials/redact.ts';
import { isInside } from '../projects/folders.ts';
import { isAllowed, warningOf } from './commands.ts';
import type { Action } from './protocol.ts';

const MAX_LINKS = 40;
/** What is written there may be run, or obeyed, without anyone being asked. */
const GUARDED_FOLDERS = ['.git', '.reins', '.agents'];

export interface Ground {
  root: string;
  /** The name of the SDK's own folder in a project. */
  ownFolder: string;
  allowList: readonly string[];
}

/** Where a write would land, also through a link whose target is not there yet. */
function landingOf(path: string, links = 0): string {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found && !found.isSymbolicLink()) return realpathSync(path);
  const folder = landingOf(dirname(path), links);
  if (!found) return join(folder, basename(path));
  if (links === MAX_LINKS) throw new Error(`${path} is a link that never ends.`);
  // Not `resolve`, which would take out a `..` that follows another link.
  const target = readlinkSync(path);
  return landingOf(target.startsWith('/') ? target : `${folder}/${target}`, links + 1);
}

function doubtAbout(path: string, content: string, { root, ownFolder }: Ground): string | undefined {
  const guarded = [...GUARDED_FOLDERS, ownFolder];
  if (!isInside(root, path)) return 'It writes outside the project.';
  if (
    relative(root, path)
      .split(sep)
      .some((name) => guarded.includes(name.toLowerCase()))
  )
    return 'What is written there may be run later.';
  if (!content.includes(REDACTED) || !statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const marks = (text: string) => text.split(REDACTED).length;
  return marks(content) > marks(readFileSync(path, 'utf8'))
    ? `It may put "${REDACTED}" in place of something that the model was not shown.`
    : undefined;
}

/** What to ask the user before an action in a local project, or nothing if it may just happen. */
export function questionFor(action: Action, ground: Ground): ContentOf<'approval'> | undefined {
  const { root, allowList } = ground;
  const kind = 'approval';
  if (action.kind === 'other') return { kind, ...showCall(action.tool, action.input as Json) };
  if (action.kind === 'bash') {
    const { command } = action;
    return isAllowed(command, allowList)
      ? undefined
      : { kind, ...showCall('bash', { command }), warning: warningOf(command) };
  }
  const path = landingOf(resolve(root, action.path));
  const warning = doubtAbout(path, action.content, ground);
  return warning ? { kind, ...showEdit('write', path, [{ after: action.content }], {}), warning } : undefined;
}
