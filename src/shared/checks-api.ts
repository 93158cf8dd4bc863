import * as z from 'zod';
import { id, method, path } from './api-method.ts';
import { CHECK_MODES, type CheckMode, type Finding, SEVERITIES, type Severity } from './checks.ts';
import type { Delivery } from './model.ts';
import type { Checker } from './settings.ts';

const MAX_SENT = 1000;
const MAX_NAMED_FILES = 10_000;

/** A checker that is missing, has crashed or hung, or printed something else than its format. */
export interface CheckFailure {
  checker: string;
  message: string;
}

export interface CheckSetup {
  checkers: Checker[];
  mode: CheckMode;
  gate: Severity;
  /** How often an agent is made to go on, between two times that the user attends to it. */
  rounds: number;
  /** Why the project's settings are ignored. */
  notice: string | null;
}

export interface OpenFinding extends Finding {
  /** It stays the same as lines move. */
  id: string;
  caughtAt: number;
  /** The agent has been told of it. */
  told: boolean;
}

export interface FixedFinding extends OpenFinding {
  fixedAt: number;
}

/** What the checks have found in one session's changes. */
export interface SessionChecks {
  open: OpenFinding[];
  /** The latest first. */
  fixed: FixedFinding[];
  fixedInAll: number;
  failures: CheckFailure[];
  scannedAt: number | null;
}

export interface Scan {
  files: string[];
  findings: Finding[];
  failures: CheckFailure[];
}

const finding = z.strictObject({
  checker: id.default('editor'),
  rule: id.nullable().default(null),
  severity: z.enum(SEVERITIES).default('error'),
  path: path.nullable().default(null),
  line: z.int().min(1).nullable().default(null),
  column: z.int().min(1).nullable().default(null),
  message: z.string().trim().min(1, 'A finding needs a message').max(100_000),
});

const scope = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['changed', 'staged']) }),
  z.strictObject({
    kind: z.literal('diff'),
    range: id.regex(/^[^-\0][^\0]*$/, 'Give a commit or a range, such as main...HEAD'),
  }),
  z.strictObject({ kind: z.literal('files'), paths: z.array(path).min(1).max(MAX_NAMED_FILES) }),
]);
export type ScanScope = z.output<typeof scope>;

/** `cwd` chooses a worktree, and is where relative paths start. */
const place = { project: id, cwd: path.optional() };

export const CHECKS_API = {
  'checks.setup': method<CheckSetup>()({ project: id }),
  /** Checkers that the project seems to use, and does not name yet. */
  'checks.suggest': method<Checker[]>()({ project: id }),
  /** Adds a suggested checker to the project's settings. */
  'checks.add': method()({ project: id, name: id }),
  /** The user's choice, which counts above the project's file. */
  'checks.choose': method()({
    project: id,
    mode: z.enum(CHECK_MODES).optional(),
    gate: z.enum(SEVERITIES).optional(),
  }),
  'checks.get': method<SessionChecks>()({ id }),
  'checks.rescan': method()({ id }),
  /** Queues a prompt with the session's own open findings, by id or all of them, or with `findings` from elsewhere. */
  'checks.send': method<Delivery>()({
    id,
    only: z.array(id).max(MAX_SENT).optional(),
    findings: z.array(finding).min(1).max(MAX_SENT).optional(),
  }),
  /** Everything that the checkers find in some files, whoever caused it. */
  'checks.scan': method<Scan>()({ ...place, scope }),
  /** Differs whenever the uncommitted files do. */
  'checks.fingerprint': method<string>()(place),
};

export interface ChecksEvents {
  /** A session's findings have changed, or without an id a project's mode. */
  checksChanged: { id?: string };
}
