/** Pi trims a prompt before it looks for a slash command or a shell escape. */
export function literal(text: string): string {
  return /^\s*[/!]/.test(text) ? `Task: ${text}` : text;
}
