import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';
import { ReinsError } from '../../shared/errors.ts';

/** Asks at the terminal. With `hidden`, what is typed is not shown. */
export async function askLine(question: string, hidden = false, signal?: AbortSignal): Promise<string> {
  const { stdin: input, stderr } = process;
  const lines = createInterface({
    input,
    output: hidden ? undefined : stderr,
    terminal: true,
    historySize: 0,
  });
  // Only now is the terminal's echo off.
  if (hidden) stderr.write(question);
  try {
    return await lines.question(question, { signal });
  } finally {
    lines.close();
    if (hidden) stderr.write('\n');
  }
}

/** Rejects unless the user says yes. A script cannot be asked, and must pass --yes. */
export async function confirm(question: string, otherwise: string): Promise<void> {
  if (!process.stdin.isTTY) throw new ReinsError('refused', `${otherwise} To go on, add --yes.`);
  if (!/^\s*y(es)?\s*$/i.test(await askLine(`${question} [y/N] `)))
    throw new ReinsError('refused', otherwise);
}

/** From a pipe, or else from a hidden prompt. Never from argv, which other users and shell history can see. */
export async function readSecret(question: string): Promise<string> {
  return (await (process.stdin.isTTY ? askLine(question, true) : text(process.stdin))).trim();
}
