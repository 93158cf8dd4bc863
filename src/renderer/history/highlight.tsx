const MAX_MARKS = 200;

export function Highlight({ text, matcher }: { text: string; matcher: RegExp | undefined }) {
  if (!matcher) return text;
  const parts = text.split(matcher);
  return parts.map((part, index) =>
    index % 2 === 1 && index < 2 * MAX_MARKS ? <mark key={index}>{part}</mark> : part,
  );
}
