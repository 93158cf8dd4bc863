export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function valueAt(value: Json | undefined, path: string[]): Json | undefined {
  return path.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
}

/** The string at a path in a payload, or nothing. */
export function stringAt(value: Json | undefined, ...path: string[]): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

/** The list at a path in a payload, or an empty one. */
export function listAt(value: Json | undefined, ...path: string[]): readonly Json[] {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

/** The finished lines of a probe's output that hold a JSON object. */
export function jsonLines(output: string): JsonObject[] {
  const finished = output.split('\n').slice(0, -1);
  return finished.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line) as JsonObject);
}

/** Objects merge key by key and lists are joined. Anything else, a handle included, is replaced. */
export function mergeObjects<Tree extends Readonly<Record<string, unknown>>>(base: Tree, added: Tree): Tree {
  const isPlain = (value: unknown): value is JsonObject => isJsonObject(value) && !('$handle' in value);
  const merged: Record<string, unknown> = { ...base };
  for (const [key, value] of Object.entries(added)) {
    const existing = merged[key];
    if (isPlain(existing) && isPlain(value)) merged[key] = mergeObjects(existing, value);
    else if (Array.isArray(existing) && Array.isArray(value)) merged[key] = [...existing, ...value];
    else merged[key] = value;
  }
  return merged as Tree;
}
