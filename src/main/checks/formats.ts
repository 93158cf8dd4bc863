import { isAbsolute, relative, resolve } from 'node:path';
import { unescape as decodeUri } from 'node:querystring';
import * as z from 'zod';
import type { CheckFormat, Finding, Severity } from '../../shared/checks.ts';
import { parseInput } from '../../shared/validation.ts';
import { isInside } from '../projects/folders.ts';
import { parseJsonc } from '../settings/jsonc.ts';

const MAX_MESSAGE_LENGTH = 2000;

/** `path` is as the checker wrote it. */
type Reported = Pick<Finding, 'severity' | 'message'> & {
  [Key in 'rule' | 'path' | 'line' | 'column']?: Finding[Key] | undefined;
};

const text = z.string().nullish();
const count = z.number().nullish();
const level = z.enum(['error', 'warning', 'note', 'none']).nullish();
const artifact = z.object({ uri: text, uriBaseId: text, index: count });

const sarifRun = z.object({
  tool: z
    .object({
      driver: z.object({
        rules: z
          .array(
            z.object({
              id: text,
              defaultConfiguration: z.object({ level }).nullish(),
              messageStrings: z.record(z.string(), z.object({ text })).nullish(),
            }),
          )
          .nullish(),
      }),
    })
    .nullish(),
  invocations: z.array(z.object({ executionSuccessful: z.boolean().nullish() })).nullish(),
  originalUriBaseIds: z.record(z.string(), artifact).nullish(),
  artifacts: z.array(z.object({ location: artifact.nullish() })).nullish(),
  results: z
    .array(
      z.object({
        ruleId: text,
        ruleIndex: count,
        kind: text,
        level,
        baselineState: text,
        suppressions: z.array(z.object({ status: text })).nullish(),
        message: z.object({ text, id: text, arguments: z.array(z.string()).nullish() }),
        locations: z
          .array(
            z.object({
              physicalLocation: z
                .object({
                  artifactLocation: artifact.nullish(),
                  region: z.object({ startLine: count, startColumn: count }).nullish(),
                })
                .nullish(),
            }),
          )
          .nullish(),
      }),
    )
    .nullish(),
});
type SarifRun = z.output<typeof sarifRun>;

function pathOfArtifact(run: SarifRun, given: z.output<typeof artifact> | null | undefined) {
  let at = given?.uri ? given : run.artifacts?.[given?.index ?? -1]?.location;
  if (!at?.uri) return undefined;
  let path = '';
  // A set visits each base once, even if they name each other.
  for (const seen = new Set<unknown>(); at && !seen.has(at) && !isAbsolute(path);) {
    seen.add(at);
    const part = decodeUri((at.uri ?? '').replace(/^file:(\/\/[^/]*)?/i, ''));
    path = part && path ? `${part}/${path}` : part || path;
    at = at.uriBaseId ? run.originalUriBaseIds?.[at.uriBaseId] : undefined;
  }
  return path;
}

function readSarifRun(run: SarifRun): Reported[] {
  const rules = run.tool?.driver.rules ?? [];
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  // Some tools say that they have failed whenever they find something.
  if (
    !run.results?.length &&
    run.invocations?.some(({ executionSuccessful }) => executionSuccessful === false)
  )
    throw new Error('It says that it did not run to its end.');
  return (run.results ?? []).flatMap((result) => {
    const isSuppressed = result.suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
    if (isSuppressed || result.baselineState === 'absent' || /^(pass|notApplicable)$/.test(result.kind ?? ''))
      return [];
    const rule = rules[result.ruleIndex ?? -1] ?? byId.get(result.ruleId);
    const level = result.level ?? rule?.defaultConfiguration?.level ?? 'warning';
    const { text, id, arguments: values } = result.message;
    const place = result.locations?.[0]?.physicalLocation;
    return {
      rule: result.ruleId ?? rule?.id,
      severity: level === 'none' ? 'note' : level,
      path: pathOfArtifact(run, place?.artifactLocation),
      line: place?.region?.startLine,
      column: place?.region?.startColumn,
      message: (text ?? rule?.messageStrings?.[id ?? '']?.text ?? '').replace(
        /\{(\d+)\}/g,
        (whole, at) => values?.[at] ?? whole,
      ),
    };
  });
}

const SHIPMOOR_SEVERITIES: Record<string, Severity> = { critical: 'error', high: 'error', medium: 'warning' };

function format<Schema extends z.ZodType>(schema: Schema, read: (report: z.output<Schema>) => Reported[]) {
  return (json: unknown) => read(parseInput(schema, json));
}

const READERS: Record<Exclude<CheckFormat, 'exit'>, (json: unknown) => Reported[]> = {
  sarif: format(z.object({ runs: z.array(sarifRun) }), ({ runs }) => runs.flatMap(readSarifRun)),

  eslint: format(
    z.array(
      z.object({
        filePath: z.string(),
        messages: z.array(
          z.object({ ruleId: text, severity: z.number(), message: z.string(), line: count, column: count }),
        ),
      }),
    ),
    (files) =>
      files.flatMap(({ filePath: path, messages }) =>
        messages
          // ESLint warns of each file that it was given and has no rules for.
          .filter(({ ruleId, message }) => ruleId || !message.startsWith('File ignored'))
          .map(({ ruleId: rule, severity, ...rest }) => ({
            ...{ ...rest, path, rule },
            severity: severity === 2 ? 'error' : 'warning',
          })),
      ),
  ),

  ruff: format(
    z.array(
      z.object({
        code: text,
        filename: text,
        message: z.string(),
        severity: text,
        location: z.object({ row: count, column: count }).nullish(),
      }),
    ),
    (all) =>
      all.map(({ code: rule, filename: path, message, severity, location }) => ({
        ...{ rule, path, message, line: location?.row, column: location?.column },
        severity: severity === 'warning' ? 'warning' : severity === 'info' ? 'note' : 'error',
      })),
  ),

  shipmoor: format(
    z.object({
      findings: z.array(
        z.object({
          rule_id: text,
          severity: z.string(),
          path: text,
          start_line: count,
          message: z.string(),
          recommendation: text,
          change_status: text,
        }),
      ),
    }),
    ({ findings }) =>
      findings
        .filter(({ change_status }) => change_status !== 'preexisting')
        .map(({ rule_id: rule, severity, path, start_line: line, message, recommendation }) => ({
          ...{ rule, path, line, severity: SHIPMOOR_SEVERITIES[severity] ?? 'note' },
          message: recommendation ? `${message} ${recommendation}` : message,
        })),
  ),
};

/** The parser that takes comments is several times slower, and few reports have any. */
function parseReport(output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    return parseJsonc(output);
  }
}

/** Reads what a checker that ran in `folder` has printed. It throws if that is not in the format. */
export function readReport(
  kind: keyof typeof READERS,
  output: Uint8Array,
  checker: string,
  folder: string,
): Finding[] {
  const report = new TextDecoder().decode(output);
  if (report.trim() === '') return [];
  const places = new Map<string, string>();
  const placeOf = (path: string) => {
    const full = resolve(folder, path);
    places.set(path, isInside(folder, full) ? relative(folder, full) : full);
    return places.get(path);
  };
  return READERS[kind](parseReport(report)).map(({ rule, severity, path, line, column, message }) => ({
    ...{ checker, rule: rule || null, severity },
    path: (path && (places.get(path) ?? placeOf(path))) || null,
    ...{ line: line || null, column: column || null },
    message: message.replaceAll('\r\n', '\n').replaceAll(`${folder}/`, '').slice(0, MAX_MESSAGE_LENGTH),
  }));
}
