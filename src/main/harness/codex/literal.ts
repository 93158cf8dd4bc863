/** Codex runs `!…` in the shell without approval, and `/…` as its own command. It trims the added space. */
export function literal(text: string): string {
  return /^[!/]/.test(text) ? ` ${text}` : text;
}
