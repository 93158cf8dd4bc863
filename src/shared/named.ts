/** Looks up a name that the user chose, which may be one that every object has, such as "constructor". */
export function named<Value>(table: Record<string, Value> | undefined, name: string): Value | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
