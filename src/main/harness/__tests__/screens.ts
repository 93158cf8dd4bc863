/** A terminal showing `text`. `▮` marks a visible cursor and `▯` a hidden one, and «…» is faint. */
export function surface(text) {
  const rows = text.split('\n');
  const y = rows.findIndex((row) => /[▮▯]/.test(row));
  const x = rows[y].replace(/[«»]/g, '').search(/[▮▯]/);
  const lines = rows.map((row) => row.replace(/[▮▯«»]/g, ''));
  const solidLines = rows.map((row) =>
    row.replace(/[▮▯]/g, '').replace(/«(.*?)»/g, (_, faint) => ' '.repeat(faint.length)),
  );
  const screen = { lines, solidLines, cursor: { x, y, visible: text.includes('▮') }, bracketedPaste: 'on' };
  return { title: '', foreground: 'launched', typed: false, screen };
}
