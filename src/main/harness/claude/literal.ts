/** Claude runs a slash command, or quits on an editor's quit word, whatever space surrounds it. */
const COMMAND = /^\s*(\/|(exit|quit|:w?q!?)\s*$)/i;

export function literal(text: string): string {
  if (COMMAND.test(text)) return `Task: ${text}`;
  // At the very start of the input box, `!` switches to the shell.
  return text.startsWith('!') ? ` ${text}` : text;
}
