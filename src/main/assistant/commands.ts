import type { Suggestion } from '../../shared/assistant-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { splitWords } from '../../shared/shell-words.ts';

/** One command of literal words: nothing that a shell would expand, redirect or run beside it. */
const SIMPLE = /^(?:[\p{L}\p{N} _./@+,:=%^-]|'[^'\p{Cc}]*'|"[^"$`\\!\p{Cc}]*")+$/u;

const word = (names: string) => `(?<![\\w.-])(?:${names})(?![\\w./-])`;
const git = (rest: string) => new RegExp(`${word('git')}[^;&|\\n]*\\s${rest}`);

/** These only mark a command. What keeps it from running is that the user is asked. */
const DESTRUCTIVE: readonly [RegExp, string][] = [
  [new RegExp(`${word('rm|rmdir|unlink|shred')}|\\s-delete\\b`), 'deletes files'],
  [
    git('push\\b[^;&|\\n]*\\s(?:--force|--mirror|--delete|--prune|-\\w*[fd]\\b|[+:])'),
    'overwrites or deletes what was pushed',
  ],
  [git('(?:reset|restore|clean|stash\\s+(?:drop|clear))\\b'), 'discards work in git'],
  [
    git('(?:checkout|switch)\\b[^;&|\\n]*\\s(?:--|\\.|-f|--force|--discard-changes)(?:\\s|$)'),
    'discards work in git',
  ],
  [git('branch\\b[^;&|\\n]*\\s(?:-\\w*[dDf]\\b|--delete|--force)'), 'deletes a branch'],
  [new RegExp(word('dd|truncate|mkfs[\\w.]*|wipefs')), 'overwrites data'],
  [/\b(?:drop\s+(?:table|database|schema)|truncate\s+table)\b/i, 'deletes data'],
  [new RegExp(word('kill|killall|pkill|shutdown|reboot')), 'ends programs'],
];

export function warningOf(command: string): string | undefined {
  const bare = command.replace(/\\\n|['"\\]/g, '');
  const effect = DESTRUCTIVE.find(([pattern]) => pattern.test(bare))?.[1];
  return effect && `Destructive: it ${effect}.`;
}

/** Whether a command starts with all the words of an entry. One that is destructive needs an entry that is. */
export function isAllowed(command: string, allowList: readonly string[]): boolean {
  if (!SIMPLE.test(command)) return false;
  const words = splitWords(command);
  const warning = warningOf(command);
  return allowList.some((entry) => {
    const start = splitWords(entry);
    return start.length > 0 && start.every((each, at) => each === words[at]) && warningOf(entry) === warning;
  });
}

/** Makes a model's answer one line that no terminal acts on until Enter. */
export function suggestionFrom(answer: string): Suggestion {
  const code = /^```.*\n([\s\S]*?)\n```/m.exec(answer)?.[1] ?? answer.trim().replace(/^`([^`]*)`$/, '$1');
  const lines = code
    .replace(/\\\r?\n\s*/g, ' ')
    .split(/[\r\n\u2028\u2029]+/)
    .map((line) =>
      line
        .replace(/[\p{Cc}\p{Cf}]/gu, ' ')
        .trim()
        .replace(/^\$ /, ''),
    )
    .filter((line) => line !== '' && !line.startsWith('#'));
  if (lines.length === 0) throw new ReinsError('refused', 'The model suggested no command.');
  const command = lines.reduce(
    (all, line) => `${all}${/(?:[|&;{(]|\b(?:do|then|else))$/.test(all) ? '' : ';'} ${line}`,
  );
  const joined =
    lines.length > 1 ? `The model gave ${lines.length} lines, which are joined here.` : undefined;
  return { command, warning: [warningOf(command), joined].filter(Boolean).join(' ') || null };
}
