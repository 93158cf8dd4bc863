import picomatch from 'picomatch';
import type { Finding } from '../../shared/checks.ts';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import type { Checker } from '../../shared/settings.ts';
import type { Machine, Origin, RunResult } from '../machines/machine.ts';
import { runProjectCommand, tailOf } from '../machines/project-command.ts';
import { readReport } from './formats.ts';

const DEFAULT_SECONDS = 60;
const MAX_FINDINGS = 50_000;
/** Well below what any system takes as one command line. */
const MAX_ARGUMENT_LENGTH = 60_000;
/** From here on, the codes are those of a program that could not start, or was killed. */
const FIRST_SHELL_CODE = 125;
/** Ruff takes any file that it is given for Python. */
const DEFAULT_FILES = { ruff: ['*.py', '*.pyi', '*.ipynb'] };

/** Where a checker runs: a project's folder, or a copy of it. */
export interface Ground {
  machine: Machine;
  cwd: string;
  from?: Origin;
}

export type Outcome = { findings: Finding[] } | { failure: string; hung: boolean };

export const takesFiles = ({ passFiles, format = 'exit' }: Checker) => passFiles ?? format !== 'exit';

/** A pattern with no slash matches a name in any folder. */
export function filesFor({ files, format }: Checker, paths: readonly string[]): string[] {
  const patterns = files ?? (format === 'ruff' ? DEFAULT_FILES.ruff : undefined);
  if (!patterns) return [...paths];
  const anywhere = patterns.map((pattern) => (pattern.includes('/') ? pattern : `**/${pattern}`));
  const matches = picomatch(anywhere, { dot: true });
  return paths.filter((path) => matches(path));
}

function batchesOf(paths: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    const length = Buffer.byteLength(path) + 16;
    if (length > room) {
      batches.push([]);
      room = MAX_ARGUMENT_LENGTH;
    }
    room -= length;
    // A name that starts with a dash would be taken for an option.
    batches.at(-1)?.push(`./${path}`);
  }
  return batches;
}

function readResult(checker: Checker, cwd: string, { code, stdout, stderr }: RunResult): Finding[] {
  const { name, format = 'exit', findingCodes } = checker;
  const said = () => (tailOf(stderr) || tailOf(stdout)).replace(/^sh: (line )?\d+: (exec: )?/, '');
  const meansFindings =
    findingCodes?.includes(code) ?? (format === 'exit' ? code < FIRST_SHELL_CODE : code === 1);
  if (code !== 0 && !meansFindings) {
    const what = code === 126 || code === 127 ? 'It could not be started' : `It failed with code ${code}`;
    throw new Error(`${what}. ${said()}`);
  }
  if (format === 'exit') {
    const message = tailOf(stdout).replaceAll(`${cwd}/`, '') || `It exited with code ${code}.`;
    const whole = { rule: null, path: null, line: null, column: null };
    return code === 0 ? [] : [{ checker: name, severity: 'error', ...whole, message }];
  }
  let findings: Finding[];
  try {
    findings = readReport(format, stdout, name, cwd);
  } catch (error) {
    throw new Error(
      `Its output is not in the format "${format}". ${messageOf(error).slice(0, 300)}\n${said()}`,
    );
  }
  // Most runtimes exit with 1 as they crash.
  if (code !== 0 && findings.length === 0)
    throw new Error(`It exited with code ${code}, and reported no finding. ${tailOf(stderr)}`);
  return findings;
}

/** Runs one checker on some files. It rejects only if the machine is out of reach. */
export async function scan(
  { machine, ...ground }: Ground,
  checker: Checker,
  paths: readonly string[],
): Promise<Outcome> {
  const seconds = checker.timeoutSeconds ?? DEFAULT_SECONDS;
  const deadline = performance.now() + seconds * 1000;
  let findings: Finding[] = [];
  try {
    for (const batch of takesFiles(checker) ? batchesOf(paths) : [[]]) {
      const result = await runProjectCommand(machine, [...checker.command, ...batch], {
        ...ground,
        merged: (checker.format ?? 'exit') === 'exit',
        timeoutMs: Math.max(1, deadline - performance.now()),
      });
      findings = findings.concat(readResult(checker, ground.cwd, result));
      if (findings.length > MAX_FINDINGS) throw new Error(`It reported more than ${MAX_FINDINGS} findings.`);
    }
    return { findings };
  } catch (error) {
    if (isDisconnection(error)) throw error;
    const hung = error instanceof ReinsError && error.code === 'timeout';
    return { failure: hung ? `It did not end within ${seconds} seconds.` : messageOf(error).trim(), hung };
  }
}
