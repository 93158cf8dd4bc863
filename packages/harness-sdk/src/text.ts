import type { Json } from './json.ts';

/** A path on the machine that runs the CLI. Only the host knows where it really is. */
export interface PathHandle {
  readonly $handle: 'path';
  readonly in: 'cwd' | 'launch' | 'data' | 'packs' | 'source-transcript';
  /** Relative, with `/` between folders. */
  readonly name: string;
}

/** A value that providers place but never see. The types admit it in env and nowhere else. */
export interface SecretHandle {
  readonly $handle: 'secret';
  readonly name: string;
}

/** Text that the host puts together once it knows the paths. */
export type Text =
  | string
  | PathHandle
  | { readonly $handle: 'joined'; readonly parts: readonly Text[] }
  | { readonly $handle: 'json'; readonly value: Template };

/** JSON in which any string may be a `Text`. */
export type Template = Text | number | boolean | null | readonly Template[] | TemplateObject;
export type TemplateObject = { readonly [key: string]: Template } & { readonly $handle?: never };

/** An env value that adds to the user's own instead of replacing it. */
export type Addition =
  | { readonly $handle: 'append'; readonly separator: string; readonly value: Text }
  | { readonly $handle: 'merge'; readonly value: TemplateObject }
  | { readonly $handle: 'merge-file'; readonly name: string; readonly value: TemplateObject };

/** The session's working folder. */
export const CWD: PathHandle = { $handle: 'path', in: 'cwd', name: '' };

/** In the `fork` slot, the transcript of the conversation that is being forked. */
export const SOURCE_TRANSCRIPT: PathHandle = { $handle: 'path', in: 'source-transcript', name: '' };

/** A path in the launch's private folder, which is deleted when the launch ends. */
export function filePath(name: string): PathHandle {
  return { $handle: 'path', in: 'launch', name };
}

/** A path in a folder of the harness's own in Reins's data, which outlives every launch. */
export function dataPath(name: string): PathHandle {
  return { $handle: 'path', in: 'data', name };
}

export function join(...parts: readonly Text[]): Text {
  return { $handle: 'joined', parts };
}

/** JSON text with the paths in it escaped. */
export function json(value: Template): Text {
  return { $handle: 'json', value };
}

/** Adds an item to a list that the user's variable may already hold. */
export function appended(value: Text, separator: string): Addition {
  return { $handle: 'append', separator, value };
}

/** Merges into a JSON object that the user's variable may already hold. */
export function merged(value: TemplateObject): Addition {
  return { $handle: 'merge', value };
}

/** Points a variable at the launch file `name`: the JSON file that it named before, if any, with `value` merged in. */
export function mergedFile(name: string, value: TemplateObject): Addition {
  return { $handle: 'merge-file', name, value };
}

type Locate = (path: PathHandle) => string;

export function expandText(text: Text, locate: Locate): string {
  if (typeof text === 'string') return text;
  switch (text.$handle) {
    case 'path':
      return locate(text);
    case 'joined':
      return text.parts.map((part) => expandText(part, locate)).join('');
    case 'json':
      return JSON.stringify(expandTemplate(text.value, locate));
    default:
      throw new Error('A secret can go only into env.');
  }
}

export function expandTemplate(template: Template, locate: Locate): Json {
  if (typeof template !== 'object' || template === null) return template;
  if (Array.isArray(template)) return template.map((item) => expandTemplate(item, locate));
  if ('$handle' in template) return expandText(template as Text, locate);
  return Object.fromEntries(
    Object.entries(template).map(([key, value]) => [key, expandTemplate(value, locate)]),
  );
}

/**
 * Puts a word before a prompt that a CLI could take for a flag, a subcommand or a command of its own. It
 * suits a CLI whose rules for those are not known exactly.
 */
export function asProse(prompt: string): string {
  return /^\p{L}\S*\s+\S/u.test(prompt) ? prompt : `Task: ${prompt}`;
}
