import { delimiter } from 'node:path';

const ADDED_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/;

/** The environment as it was before npm ran a script. Every agent and shell inherits it from the app. */
export function withoutNpm(env) {
  if (env.INIT_CWD === undefined) return { ...env };
  const user = Object.fromEntries(Object.entries(env).filter(([name]) => !ADDED_BY_NPM.test(name)));
  // npm fills this in. Were it the user's own, the login shell would set it again.
  if (user.EDITOR === (env.VISUAL ?? 'vi')) delete user.EDITOR;
  // This is the last of the folders that npm puts in front.
  const folders = env.PATH.split(delimiter);
  const first = folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1;
  return { ...user, PATH: folders.slice(first).join(delimiter), PWD: env.INIT_CWD };
}
