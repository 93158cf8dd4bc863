import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MAX_FILE_MB } from '../../shared/changes.ts';
import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import { isInside } from '../projects/folders.ts';
import { type FileStat, statFiles } from './stat-files.ts';
import { COMMIT, READ_NOTES, type Vault, withNotes } from './vault.ts';
import { type Checkpoint, indexEntry, isProgram, keysIn, listOf, type Notes, withModes } from './versions.ts';

const MAX_FILES = 200_000;
const MAX_NEW_GB = 2;
const SCAN_LIMIT_MS = 20_000;
/** A folder that is too large is not looked at again this soon, or every prompt would wait for the same refusal. */
const REFUSAL_KEPT_MS = 10 * 60_000;
const MAX_NESTING = 8;
/** From this many files on, one pack is quicker to write than a file for each. */
const PACK_FROM = 100;
/** Git compares times to the second, so it can miss a change of permissions that follows another change. */
const RECENT_MS = 2000;
const MAX_RECENT = 2000;
const EMPTY_FILE = { oid: 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391', mode: 0o644 };
const [TYPE, PLAIN, LINK] = [0o170000, 0o100000, 0o120000];

/**
 * Makes the vault, and gathers the ignore rules that are not in the folder itself. Of a repository's rules from
 * above the folder, only those that hold anywhere can be carried over. It prints the user's id, and then the
 * files that the repository tracks although they are ignored.
 */
const SET_UP = `umask 077
vault=$REINS_VAULT
if [ ! -f "$vault/ready" ]; then
  mkdir -p "$vault/info" && GIT_DEFAULT_HASH=sha1 git init --quiet --bare --template= "$vault" || exit
  echo '* -text -filter -ident !eol !diff !working-tree-encoding' >"$vault/info/attributes"
  printf '[core]\\nsharedRepository=0600\\nautocrlf=false\\nprecomposeUnicode=false\\nhooksPath=/dev/null\\ncompression=1\\nfsync=objects\\nfsyncMethod=batch\\n[gc]\\nauto=0\\n' >>"$vault/config" || exit
  : >"$vault/ready"
fi
rm -f "$vault/index.$1.lock" "$vault/refs/folders/$1.lock"
printf '%s\\0' "$(id -u)"
exec 3>"$vault/exclude.$1" 2>/dev/null
if up=$(git rev-parse --show-cdup) && { [ -z "$up" ] || ! git check-ignore --quiet .; }; then
  cat "$(git config --path core.excludesFile || echo "\${XDG_CONFIG_HOME:-$HOME/.config}/git/ignore")" >&3; echo >&3
  if [ -z "$up" ]; then cat; else grep -v '^[^*]*/.'; fi <"$(git rev-parse --git-path info/exclude)" >&3; echo >&3
  while [ "$up" ]; do grep -v '^[^*]*/.' "$up.gitignore" >&3; up=\${up#../}; done
  git ls-files -z --cached --ignored --exclude-standard
else
  printf '%s\\n' node_modules/ .venv/ __pycache__/ >&3
fi
printf '%s\\n' "$2" >&3`;

export const NOT_IGNORED = '--exclude-from="$REINS_VAULT/exclude.$1" --exclude-per-directory=.gitignore';

/** Prints the new files, an empty entry, and a letter and a name for each that has changed. */
const SCAN = `git diff-files -z --name-status >"$GIT_INDEX_FILE.changed" &
git ls-files -z --others ${NOT_IGNORED} && wait $! && printf '\\0' && exec cat "$GIT_INDEX_FILE.changed"`;

/** A split index has only its changes written again. */
const RECORD = `${READ_NOTES}
git -c core.splitIndex=true -c "core.bigFileThreshold=$2" update-index -z --add --remove --replace --stdin && ${COMMIT} &&
  git update-ref "refs/folders/$1" "$commit" && printf %s "$commit"`;

class TooLarge extends ReinsError {
  readonly at = Date.now();
}

function usualModes(stats: Iterable<FileStat>): Notes['usual'] {
  const plain = [...stats].filter(({ mode }) => (mode & TYPE) === PLAIN);
  const groups = [...Map.groupBy(plain, ({ mode }) => mode & 0o7777)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const commonest = (program: boolean) => groups.find(([mode]) => isProgram(mode) === program)?.[0];
  return [commonest(false) ?? 0o644, commonest(true) ?? 0o755];
}

/** Takes the checkpoints of one folder, one at a time. It reads only what has changed since the last. */
export class Camera {
  readonly #vault: Vault;
  /** Reins's own folder on that machine, which a project may hold. */
  readonly #own: string;
  #last: Checkpoint | undefined;
  #uid: number | undefined;
  #recent: { at: number; keys: readonly string[] }[] = [];
  #isBehindIndex = false;
  #refusal: TooLarge | undefined;

  constructor(vault: Vault, own: string) {
    this.#vault = vault;
    this.#own = own;
  }

  get latest(): Checkpoint | undefined {
    return this.#isBehindIndex ? undefined : this.#last;
  }

  /** The next checkpoint reads the repository's ignore rules again. */
  forgetRules(): void {
    this.#uid = undefined;
  }

  /** For files that git is about to write, and with them the index, so that no scan will find them. */
  expect(keys: readonly string[]): void {
    this.#recent.push({ at: Date.now(), keys });
    this.#isBehindIndex = true;
  }

  async take(): Promise<Checkpoint> {
    if (this.#refusal && Date.now() < this.#refusal.at + REFUSAL_KEPT_MS) throw this.#refusal;
    for (let attempt = 1; ; attempt++) {
      try {
        this.#last = await this.#take();
        return this.#last;
      } catch (error) {
        this.#last = this.#uid = undefined;
        if (error instanceof TooLarge) this.#refusal = error;
        if (error instanceof TooLarge || isDisconnection(error) || attempt === 3) throw error;
        // A file may have changed while it was read. If that was not it, a power cut may have damaged the index.
        if (attempt === 2) await this.#vault.script('rm -f "$GIT_INDEX_FILE"');
      }
    }
  }

  async #take(): Promise<Checkpoint> {
    const vault = this.#vault;
    const last = this.#last;
    const startedAt = Date.now();
    const forced = this.#uid === undefined ? await this.#setUp() : [];
    const { touched, gone } = await this.#scan();
    // An earlier host may have died between the index and its commit.
    const indexed = last ? [] : keysIn(await vault.git(['ls-files', '-z']));
    const wanted = new Set([...touched, ...forced]);
    const recent = this.#recent.flatMap(({ keys }) => keys);
    const looked = [...new Set([...wanted, ...recent, ...indexed])].filter((key) => !gone.has(key));
    if (looked.length > MAX_FILES) throw this.#tooLarge(`more than ${MAX_FILES} files`);
    const stats = await statFiles(vault, looked);

    const fresh: string[] = [];
    const leftOut: string[] = [];
    for (const key of wanted) {
      const stat = stats.get(key);
      if (!stat || ![PLAIN, LINK].includes(stat.mode & TYPE)) gone.add(key);
      else (this.#canKeep(stat) ? fresh : leftOut).push(key);
    }
    const bytes = fresh.reduce((sum, key) => sum + (stats.get(key)?.size ?? 0), 0);
    if (bytes > MAX_NEW_GB * 1e9) throw this.#tooLarge(`more than ${MAX_NEW_GB} GB of new files`);
    const notes = withModes(
      {
        usual: last?.notes.usual ?? usualModes(stats.values()),
        modes: last?.notes.modes ?? [],
        leftOut: leftOut.sort(),
      },
      [...looked, ...gone].map((key) => {
        const mode = stats.get(key)?.mode ?? 0;
        return [key, (mode & TYPE) === PLAIN ? mode & 0o7777 : null];
      }),
    );
    this.#recent = this.#recent.filter(({ at }) => at > startedAt - RECENT_MS);
    if (fresh.length > 0 && fresh.length <= MAX_RECENT) this.#recent.push({ at: startedAt, keys: fresh });
    const isSame = fresh.length + gone.size === 0 && !this.#isBehindIndex;
    this.#isBehindIndex = false;
    if (last && isSame && isDeepStrictEqual(notes, last.notes)) return last;

    if (gone.size > 0) await this.#enter([...gone].map((key) => indexEntry(key, null)));
    const threshold = fresh.length >= PACK_FROM ? '1' : '512m';
    const commit = await vault.script(RECORD, [vault.name, threshold], {
      input: withNotes(notes, listOf(fresh)),
    });
    return vault.remember(commit.toString(), notes);
  }

  async #setUp(): Promise<string[]> {
    const { root, name } = this.#vault;
    const own = isInside(root, this.#own) ? `/${relative(root, this.#own).replace(/[*?[\\]/g, '\\$&')}/` : '';
    const [uid, ...forced] = keysIn(
      await this.#vault.inRepository(SET_UP, [name, own], { runsNothing: true }),
    );
    this.#uid = Number(uid);
    return forced;
  }

  async #scan(): Promise<{ touched: string[]; gone: Set<string> }> {
    for (let depth = 0; ; depth++) {
      const output = await this.#vault
        .script(SCAN, [this.#vault.name], { timeoutMs: SCAN_LIMIT_MS })
        .catch((error) => {
          throw error.code === 'timeout' ? this.#tooLarge('too many files') : error;
        });
      const entries = keysIn(output);
      const changed = entries.splice(entries.indexOf('')).slice(1);
      const { files = [], repositories = [] } = Object.groupBy(entries, (key) =>
        key.endsWith('/') ? 'repositories' : 'files',
      );
      if (repositories.length === 0 || depth === MAX_NESTING) {
        const gone = new Set<string>();
        for (const [at, key] of changed.entries()) {
          if (at % 2 === 0) continue;
          if (changed[at - 1] === 'D') gone.add(key);
          else files.push(key);
        }
        return { touched: files, gone };
      }
      // Git looks into a submodule or a nested repository only if the index has something in it.
      await this.#enter(repositories.map((folder) => indexEntry(`${folder}.reins-placeholder`, EMPTY_FILE)));
    }
  }

  async #enter(entries: string[]): Promise<void> {
    await this.#vault.git(['update-index', '-z', '--index-info'], { input: listOf(entries) });
  }

  #canKeep({ size, mode, uid }: FileStat): boolean {
    const isReadable = this.#uid === 0 || (mode & (uid === this.#uid ? 0o400 : 0o004)) !== 0;
    return isReadable && size <= MAX_FILE_MB * 1e6;
  }

  #tooLarge(what: string): TooLarge {
    return new TooLarge(
      'refused',
      `${this.#vault.root} has ${what} that are not ignored, so it gets no checkpoints.`,
    );
  }
}
