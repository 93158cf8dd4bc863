import { execFileSync } from 'node:child_process';

/** Runs `sh` text in a folder as the world's user, and gives its output. */
export const shIn =
  ({ env }, cwd) =>
  (script, ...args) =>
    execFileSync('sh', ['-ec', script, 'sh', ...args], {
      cwd,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();

/** `sh` text that gives the repository in the current folder an author, a commit and an ignored `.env`. */
export const FIRST_COMMIT = `git config --global user.name Test; git config --global user.email test@example.com
printf 'one\\ntwo\\n' >a.txt; printf '.env\\n*.log\\n' >.gitignore; echo KEY=1 >.env; chmod 600 .env
git add -A; git commit -qm first`;

/** Keeps its calls in `~/gh-calls`. While `~/gh-hold` exists, `create` does not return. */
export const SCRIPTED_GH = `#!/bin/sh
printf '%s\\n' "$*" >>~/gh-calls
case $2 in
view) cat ~/gh-open 2>/dev/null || { echo 'no pull requests found' >&2; exit 1; } ;;
create)
  [ ! -e ~/gh-refusal ] || { cat ~/gh-refusal >&2; exit 1; }
  cat >~/gh-body
  echo https://example.com/pull/7 | tee ~/gh-open
  while [ -e ~/gh-hold ]; do sleep 0.05; done ;;
esac
`;
