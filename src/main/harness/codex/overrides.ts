import { isJsonObject, type Json } from '@reins/harness-sdk';

/** The `-c` pair that sets one config key for this launch. */
export function override(key: string, value: Json): string[] {
  return ['-c', `${key}=${toml(value)}`];
}

/** TOML's inline values are JSON's, but for the `=` in tables and a DEL that must be escaped. */
function toml(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const entries = Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`);
  return `{${entries.join(',')}}`;
}
