import { cliEnv, cliFiles } from './cli-config.ts';

export const USER = 'dev';
export const UID = 61_234;
export const HOME = `/home/${USER}`;
export const PROJECT = `${HOME}/project`;
export const PASSWORD = 'open sesame';
const PASSWORD_HASH =
  '$6$reins$yb0nZcafqUqJQw8G/hF2J8ya1lNggirR2NUk87a4W0DF/23zjcyqRDk602lvB34N6y5M3ihByDZkOgYd28H78.';
/** Node and the real CLIs, which only the interactive rc file puts on the PATH. */
export const TOOLS = '/home/tools';
const TOOLS_PATH = `${HOME}/bin:${TOOLS}/node_modules/.bin:${TOOLS}/node/bin`;

const lines = (env, line) => Object.entries(env).map(([name, value]) => line(name, value));
const exports = (env) => [
  ...lines(env, (name, value) => `export ${name}='${value}'`),
  `export PATH=${TOOLS_PATH}:$PATH`,
  "PS1='$ '",
];

/** Each shell's rc files. `noise` is a line that runs in every shell, interactive or not. */
const RC_FILES = {
  bash: (env, noise) => ({
    '.profile': ['case $BASH in */bash) . ~/.bashrc ;; esac'],
    '.bashrc': [noise, 'case $- in *i*) ;; *) return ;; esac', ...exports(env)],
  }),
  zsh: (env, noise) => ({ '.zshenv': [noise], '.zshrc': exports(env) }),
  fish: (env, noise) => ({
    // Without this folder, fish starts to read every manual page.
    '.local/share/fish/generated_completions/.keep': [],
    '.config/fish/config.fish': [
      noise,
      'if status is-interactive',
      ...lines(env, (name, value) => `set -gx ${name} '${value}'`),
      `set -gx PATH ${TOOLS_PATH.replaceAll(':', ' ')} $PATH`,
      'end',
    ],
  }),
  tcsh: (env, noise) => ({
    '.tcshrc': [
      noise,
      'if ($?prompt) then',
      ...lines(env, (name, value) => `setenv ${name} '${value}'`),
      `setenv PATH ${TOOLS_PATH}:$PATH`,
      'endif',
    ],
  }),
};

export const LOGIN_SHELLS = Object.keys(RC_FILES);

/** The remote user's files, by their path under the home. */
export function homeFiles(modelUrl, shell, noisy) {
  const env = { ...cliEnv(modelUrl), COPILOT_PKG_CACHE_HOME: `${HOME}/.cache/copilot` };
  const noise = noisy ? `/bin/sh -c 'echo Welcome; echo Mind the quota >&2; printf "no newline"'` : '';
  const rcFiles = Object.entries(RC_FILES[shell](env, noise));
  return {
    ...cliFiles(modelUrl, PROJECT),
    ...Object.fromEntries(rcFiles.map(([name, text]) => [name, `${text.join('\n')}\n`])),
  };
}

/** What stands in for the system's accounts, by its path under `/etc`. */
export const accountFiles = (shellPath) => ({
  passwd: `root:x:0:0::/:/bin/sh
sshd:x:${UID + 1}:${UID + 1}::/run/sshd:/usr/sbin/nologin
${USER}:x:${UID}:${UID}::${HOME}:${shellPath}
`,
  group: `root:x:0:\ntty:x:5:\n${USER}:x:${UID}:\n`,
  shadow: `${USER}:${PASSWORD_HASH}:19000::::::\n`,
  'pam.d/sshd': `auth required pam_unix.so nodelay
account required pam_permit.so
session required pam_permit.so
`,
});
