export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For remarks that a script reading the output should not get. */
export function remark(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  // JSON leaves the 8-bit control characters as they are, and a terminal would obey them.
  const escaped = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  print(JSON.stringify(value ?? null, null, indent).replace(/[\x7f-\x9f]/g, escaped));
}

/** One line of a stream of JSON events. */
export function printEvent(type: string, data: object = {}): void {
  printJson({ type, at: Date.now(), ...data }, 0);
}

/** The last column is not padded, so it may hold text of any width. */
export function printTable(rows: string[][]): void {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows)
    print(
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    );
}
