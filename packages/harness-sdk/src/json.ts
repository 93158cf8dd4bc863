export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The string at a path in a payload, or nothing. */
export function stringAt(value: Json | undefined, ...path: string[]): string | undefined {
  const found = path.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
  return typeof found === 'string' ? found : undefined;
}

/** Objects merge key by key, lists are joined, and anything else is replaced. */
export function mergeObjects(base: JsonObject, added: JsonObject): JsonObject {
  const merged: Record<string, Json> = { ...base };
  for (const [key, value] of Object.entries(added)) {
    const existing = merged[key];
    if (isJsonObject(existing) && isJsonObject(value)) merged[key] = mergeObjects(existing, value);
    else if (Array.isArray(existing) && Array.isArray(value)) merged[key] = [...existing, ...value];
    else merged[key] = value;
  }
  return merged;
}
