const LOOKS_AROUND = /^(?:\x1b[[O][\d;:]*[A-DIO]|\x1b\[[56]~|\x1b\[<(?:3[2-5]|6[45]);\d+;\d+M)*$/;

/** False only for what cannot answer a dialog: arrows, paging, focus reports, and the mouse's moves and wheel. */
export function mayAnswer(input: string): boolean {
  return !LOOKS_AROUND.test(input);
}
