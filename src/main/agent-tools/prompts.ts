import type { Session } from '../sessions/session.ts';

/**
 * An agent's words, for a prompt. Each line is marked, so that none can pass for the user's or for a command.
 * CLIs attach the file that follows an `@` without asking, unless it is escaped.
 */
function quoted(text: string): string {
  return text
    .trim()
    .replace(/(?<![\w\\])@/g, '\\@')
    .split(/\r\n|[\n\v\f\r\x85\u2028\u2029]/)
    .map((line) => `> ${line}`)
    .join('\n');
}

/** The sender's title is left out, since the sender can choose it. */
export function fromAgent({ id, label }: Pick<Session, 'id' | 'label'>, text: string): string {
  return `[Reins] From another agent (${label}, session ${id}), not from the user. It can read your answer.\n${quoted(text)}`;
}

export function answerPrompt(question: string, answer: string): string {
  return `[Reins] You asked the user:\n${quoted(question)}\nThey answered: ${answer}`;
}
