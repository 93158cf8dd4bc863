import { MAX_REFERENCES } from '../../shared/terminal-limits.ts';

export interface FileReference {
  path: string;
  line?: number;
  column?: number;
}

/** `start` and `end` are offsets in the text. */
export type FoundReference = FileReference & { start: number; end: number };

/** As compilers, Python and grep put it: `:12:3`, `(12,3)` or `, line 12`. */
const PLACE = String.raw`(?:(?::|\(|"?, line )(?<line>[1-9]\d{0,8})(?:(?::|, ?)(?<column>[1-9]\d{0,8}))?(?<close>\))?)?`;
const NAME = String.raw`[\p{L}\p{M}\p{N}_.~@+%$/\-]`;
const PATTERNS = [
  // Only quotes tell where a name with spaces ends.
  new RegExp(String.raw`(?<quote>["'\x60])(?<path>[^"'\x60:]+ [^"'\x60:]+)\k<quote>${PLACE}`, 'gu'),
  // Brackets count only around a whole step, as in the routes of web frameworks.
  new RegExp(String.raw`(?<path>(?:${NAME}|(?<=/)(?:\[${NAME}+\]|\(${NAME}+\)))+)(?<!\.)${PLACE}`, 'gu'),
];

const numberOf = (digits: string | undefined) => (digits ? Number(digits) : undefined);

/** What may name a file in a line of text. Only main can tell which of them do. */
export function findReferences(text: string): FoundReference[] {
  const matches = PATTERNS.flatMap((pattern) => [...text.matchAll(pattern)]);
  const references = matches.flatMap(({ 0: whole, index: start, groups = {} }) => {
    const { path = '', line, column, close } = groups;
    if (path.startsWith('//') || !(line || /[./]/.test(path))) return [];
    const closesOuter = close && !/\(\d+(, ?\d+)?\)$/.test(whole);
    const end = start + whole.length - (closesOuter ? 1 : 0);
    return [{ path, line: numberOf(line), column: numberOf(column), start, end }];
  });
  return references.slice(0, MAX_REFERENCES);
}

/** The target of a `file://` link, whose line may be a fragment or follow the name. */
export function referenceOfAddress(address: string): FileReference | undefined {
  const { path, line, column } =
    /^(?<path>file:\/\/[^#]*?)(?:(?::|#L?)(?<line>[1-9]\d{0,8})(?:[:C](?<column>[1-9]\d{0,8}))?|#.*)?$/.exec(
      address,
    )?.groups ?? {};
  return path ? { path, line: numberOf(line), column: numberOf(column) } : undefined;
}
