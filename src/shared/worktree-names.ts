const MAX_WORKTREE_NAME_LENGTH = 80;
const MAX_SUGGESTED_WORDS = 5;
const MAX_SUGGESTED_LENGTH = 36;
/** A file's name has room for 255 bytes, and git and Reins both add to it. */
const MAX_NAME_BYTES = 200;

const utf8Length = (text: string) =>
  encodeURIComponent(text.replace(/\p{Cs}/gu, '')).replace(/%../g, '.').length;

/** The name is also a branch's, so git's rules for those apply. */
export function worktreeNameProblem(name: string): string | undefined {
  if (name.length > MAX_WORKTREE_NAME_LENGTH || utf8Length(name) > MAX_NAME_BYTES)
    return `A worktree's name has at most ${MAX_WORKTREE_NAME_LENGTH} characters and ${MAX_NAME_BYTES} bytes`;
  if (/[\s\p{C}~^:?*[\\]|\.\.|@\{/u.test(name))
    return "A worktree's name is also its branch's, so it cannot hold a space, .. or any of ~ ^ : ? * [ \\ @{";
  if (/^-|^(HEAD|@)$|^refs\/|\.$/.test(name) || name.split('/').some((part) => /^$|^\.|\.lock$/.test(part)))
    return `"${name}" cannot be the name of a git branch`;
  return undefined;
}

/** The first words of a prompt or a project's name, in a form that suits a branch and a folder. */
export function nameFrom(text: string, fallback = 'task'): string {
  const words =
    text
      .slice(0, 1000)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  let name = [...(words[0] ?? fallback)].slice(0, MAX_SUGGESTED_LENGTH).join('');
  for (const word of words.slice(1, MAX_SUGGESTED_WORDS)) {
    if (name.length + word.length >= MAX_SUGGESTED_LENGTH) break;
    name += `-${word}`;
  }
  return name;
}
