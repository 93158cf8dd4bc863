import {
  applyEdits,
  findNodeAtLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { ReinsError } from '../../shared/errors.ts';

/** Reads JSON with comments. An empty file is an empty object, and an error names its line. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value === undefined ? {} : value;
  const line = text.slice(0, first.offset).split('\n').length;
  const what = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw new ReinsError('invalid', `Line ${line}: ${what.toLowerCase()}.`);
}

/** Sets one value, or removes it for `undefined`, and keeps the comments. */
export function editJsonc(text: string, path: (string | number)[], value: unknown): string {
  const tree = parseTree(text);
  if (value === undefined && !(tree && findNodeAtLocation(tree, path))) return text;
  try {
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    return applyEdits(text, modify(text, path, value, { formattingOptions }));
  } catch {
    throw new ReinsError('invalid', `There is no setting ${path.join('.')}.`);
  }
}
