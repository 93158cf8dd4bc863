/** What one sandbox allows. It is passed to the runner as an argument, so it holds no secret. */
export interface Rules {
  writable: string[];
  /** Inside what is writable. */
  readOnly: string[];
  hidden: string[];
  /** Inside what is hidden. */
  readable: string[];
  /** Null leaves the network open. */
  domains: string[] | null;
  /** The variables that stay although they look like secrets. A name that ends in `_` stands for all that start so. */
  variables: string[];
  /** Those that hold an account's key, whatever they are called. */
  keyVariables: string[];
  tempVariables: string[];
  programs: { bwrapPath?: string | undefined; socatPath?: string | undefined };
}

/** What the runner exits with if it could not make the sandbox. It has then run nothing. */
export const NO_SANDBOX = 125;

const SECRET_NAME =
  /TOKEN|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|(^|_)(API|ACCESS)?KEY($|_)|AUTH($|_)|_(PAT|PWD|PASS)$/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s:]*:[^/\s@]+@/;

export function isWithheld(
  name: string,
  value: string,
  { variables, keyVariables }: Pick<Rules, 'variables' | 'keyVariables'>,
): boolean {
  const isKept = variables.some((kept) => (kept.endsWith('_') ? name.startsWith(kept) : name === kept));
  return !isKept && (keyVariables.includes(name) || SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value));
}

/** From the home. */
export const CREDENTIALS = [
  ...[
    '.ssh',
    '.gnupg',
    '.netrc',
    '.git-credentials',
    '.config/git/credentials',
    '.password-store',
    '.Xauthority',
  ],
  ...['.config/gh', '.config/glab-cli', '.config/hub', '.config/op', '.vault-token', '.pgpass'],
  ...['.aws', '.azure', '.config/gcloud', '.kube', '.docker', '.terraform.d', '.config/rclone'],
  ...[
    '.npmrc',
    '.pypirc',
    '.gem/credentials',
    '.cargo/credentials',
    '.cargo/credentials.toml',
    '.m2/settings.xml',
  ],
  ...['.bash_history', '.zsh_history', '.local/share/fish/fish_history'],
  ...['.local/share/keyrings', '.local/share/kwalletd', 'Library/Cookies', 'Library/Safari'],
  ...[
    '.mozilla',
    '.config/google-chrome',
    '.config/chromium',
    '.config/BraveSoftware',
    '.config/microsoft-edge',
  ],
  ...['Google/Chrome', 'Firefox'].map((name) => `Library/Application Support/${name}`),
];

/** In a project: what other programs run or obey without being asked. */
export const RUN_UNASKED = [
  '.git/hooks',
  '.git/config',
  '.git/worktrees',
  '.reins',
  '.vscode',
  '.idea',
  '.envrc',
  '.mcp.json',
];
