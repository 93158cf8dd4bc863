import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';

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

/** From a pipe, or else from a hidden prompt. Never from argv, which other users and shell history can see. */
export async function readSecret(question: string): Promise<string> {
  return (await (process.stdin.isTTY ? askLine(question, true) : text(process.stdin))).trim();
}
