import { ReinsError } from '../../shared/errors.ts';
import { type GitOptions, tryGit } from '../git/git.ts';
import { type Machine, onHost, type RunResult } from '../machines/machine.ts';

/** For what runs the user's hooks, uses the network or touches every file. */
export const SLOW = { timeoutMs: 30 * 60_000 };
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_COMPLAINT_LENGTH = 2000;
/** Who the user is and how they reach a remote, which Reins's own use of git does without. */
const USERS_OWN = /^GIT_(AUTHOR_|COMMITTER_|SSH|SSL_|LFS_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;

export interface Branch {
  commit: string;
  /** The folder that has it checked out, if one does. */
  checkout: string;
}

/** Git in one folder, as the user would run it there: with their config, identity and hooks. */
export class Checkout {
  readonly #machine: Machine;
  readonly #folder: string;
  readonly #flags: string[];

  constructor(machine: Machine, folder: string, flags: string[] = []) {
    this.#machine = machine;
    this.#folder = folder;
    this.#flags = flags;
  }

  /** For what needs no working files. */
  static ofGitDir(machine: Machine, gitDir: string): Checkout {
    return new Checkout(machine, gitDir, ['--git-dir=.', '--work-tree=.']);
  }

  async try(args: string[], options: GitOptions = {}): Promise<RunResult> {
    const { login } = this.#machine;
    await login.settled();
    const env = Object.fromEntries(Object.entries(login.env).filter(([name]) => USERS_OWN.test(name)));
    return tryGit(this.#machine, this.#folder, [...this.#flags, ...args], {
      maxBytes: MAX_OUTPUT_BYTES,
      ...options,
      env,
    });
  }

  async succeeds(args: string[]): Promise<boolean> {
    return (await this.try(args)).code === 0;
  }

  /** It rejects unless git succeeds, with all of its words: they may be a hook's, or a list of files. */
  async text(args: string[], options?: GitOptions): Promise<string> {
    const { code, stdout, stderr } = await this.try(args, options);
    if (code === 0) return stdout.toString().replace(/\n$/, '');
    const words = (stderr.trim() || stdout.toString().trim()).slice(-MAX_COMPLAINT_LENGTH);
    throw new ReinsError('refused', `Git failed${onHost(this.#machine)}: ${words || `code ${code}`}`);
  }

  /** For output whose entries end in NUL. */
  async list(args: string[]): Promise<string[]> {
    return (await this.text(args)).split('\0').filter(Boolean);
  }

  async commitOf(name: string): Promise<string | null> {
    return (await this.try(['rev-parse', '--quiet', '--verify', name])).stdout.toString().trim() || null;
  }

  async head(): Promise<{ branch: string | null; commit: string | null }> {
    const [ref, commit] = await Promise.all([
      this.try(['symbolic-ref', '--quiet', 'HEAD']),
      this.commitOf('HEAD'),
    ]);
    return { branch: /^refs\/heads\/(.+)/.exec(ref.stdout.toString())?.[1] ?? null, commit };
  }

  holds(later: string, earlier: string): Promise<boolean> {
    return this.succeeds(['merge-base', '--is-ancestor', earlier, later]);
  }

  async branches(): Promise<Map<string, Branch>> {
    const format = '--format=%(refname:lstrip=2)%00%(objectname)%00%(worktreepath)%00%00';
    const rows = (await this.text(['for-each-ref', format, 'refs/heads'])).split('\0\0\n').filter(Boolean);
    return new Map(
      rows.map((row) => {
        const [name = '', commit = '', checkout = ''] = row.split('\0');
        return [name, { commit, checkout }];
      }),
    );
  }
}
