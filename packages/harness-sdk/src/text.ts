/** A path on the machine that runs the CLI. Only the host knows where it really is. */
export type PathHandle =
  | { readonly kind: 'path'; readonly of: 'cwd' }
  | { readonly kind: 'path'; readonly of: 'file'; readonly name: string };

/** A value that providers place but never see. The types admit it in env and nowhere else. */
export interface SecretHandle {
  readonly kind: 'secret';
  readonly name: string;
}

/** Literal text and paths, joined by the host. */
export interface Joined {
  readonly kind: 'joined';
  readonly parts: readonly (string | PathHandle)[];
}

export type Text = string | PathHandle | Joined;

/** The session's working folder. */
export const CWD: PathHandle = { kind: 'path', of: 'cwd' };

/** The path of a file that a slot asks the host to write. `name` is relative and uses `/`. */
export function filePath(name: string): PathHandle {
  return { kind: 'path', of: 'file', name };
}

export function join(...parts: readonly (string | PathHandle)[]): Joined {
  return { kind: 'joined', parts };
}

export function expandText(text: Text, locate: (path: PathHandle) => string): string {
  if (typeof text === 'string') return text;
  if (text.kind === 'path') return locate(text);
  return text.parts.map((part) => expandText(part, locate)).join('');
}
