export const MAX_DETAIL_LENGTH = 400;

/** One bounded line with no control or direction characters, safe in the window and in a terminal. */
export function plainLine(text: string, maxLength: number): string {
  const line = text
    .slice(0, maxLength * 8)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  const characters = [...line];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join('')}…` : line;
}
