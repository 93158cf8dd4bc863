/** OpenCode runs a slash command or a shell escape, and quits on a bare quit word. */
const COMMAND = /^\s*([/!]|(exit|quit|:q)\s*$)/;

export function notCommand(text: string): string {
  return COMMAND.test(text) ? `Task: ${text}` : text;
}

/** A mention at the very end of a paste opens the list of files, which then takes the Enter key. */
export function literal(text: string): string {
  return notCommand(text).replace(/(^|\s)@\S*$/, '$& ');
}
