/** Gravest first. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CHECK_FORMATS = ['sarif', 'eslint', 'ruff', 'shipmoor', 'exit'] as const;
export type CheckFormat = (typeof CHECK_FORMATS)[number];

export const CHECK_MODES = ['off', 'observe', 'feedback', 'block'] as const;
export type CheckMode = (typeof CHECK_MODES)[number];

export const MODE_NOTES: Record<CheckMode, string> = {
  off: 'No check runs by itself.',
  observe: 'Findings are recorded, and the agent is told nothing.',
  feedback: 'The agent is told of its findings after each edit.',
  block: 'The agent is told, and cannot finish while findings meet the gate.',
};

/** Its text comes from a checker, so it is only ever shown as text. */
export interface Finding {
  checker: string;
  rule: string | null;
  severity: Severity;
  /** From the project's folder. Null if it is about the whole project. */
  path: string | null;
  line: number | null;
  column: number | null;
  message: string;
}

export const meetsGate = ({ severity }: Finding, gate: Severity) =>
  SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(gate);

export function placeOf({ path, line, column }: Finding): string {
  return path === null ? '' : [path, line, line && column].filter(Boolean).join(':');
}

export function sourceOf({ checker, rule }: Finding): string {
  return rule === null ? checker : `${checker}: ${rule}`;
}

/** The same on every machine, which `localeCompare` is not. */
const compareText = (a: string | null, b: string | null) => (a === b ? 0 : (a ?? '') < (b ?? '') ? -1 : 1);

export function byPlace(a: Finding, b: Finding): number {
  return (
    compareText(a.path, b.path) ||
    (a.line ?? 0) - (b.line ?? 0) ||
    (a.column ?? 0) - (b.column ?? 0) ||
    compareText(a.checker, b.checker) ||
    compareText(a.rule, b.rule) ||
    compareText(a.message, b.message)
  );
}

export function bySeverity(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byPlace(a, b);
}
