import { join } from 'node:path';
import type { HarnessRegistration, TranscriptAdapter } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { Installed } from '../catalog/installations.ts';
import { parseRecord } from '../history/indexer/lines.ts';
import { locateCliFolder } from '../launch/plan.ts';
import { listFiles } from '../machines/list-files.ts';
import { type Machine, runScript } from '../machines/machine.ts';
import { newId } from '../system/tokens.ts';
import { MAX_MOVED_MB } from './work.ts';

const MAX_FORK_DEPTH = 50;
const SET_ASIDE = `to=$1; cd "$2" && umask 077 && shift 2 || exit
for file; do mkdir -p "$to/\${file%/*}" && mv "./$file" "$to/$file" || exit; done`;

type Movable = TranscriptAdapter & Required<Pick<TranscriptAdapter, 'pattern' | 'move'>>;

export interface SavedFile {
  path: string;
  content: Buffer;
  /** The id of a conversation that the moved one was forked from, if the file is that one's. */
  base?: string;
}

export function movable({ transcript, label }: HarnessRegistration): Movable {
  if (transcript?.move && transcript.pattern) return transcript as Movable;
  throw new ReinsError('refused', `Reins cannot move a conversation of ${label}.`);
}

/** The saved conversations of one CLI on one machine. */
export class Shelf {
  readonly #transcript: Movable;
  readonly #machine: Machine;
  readonly #root: string;

  constructor(transcript: Movable, { machine, env }: Installed, cwd: string) {
    this.#transcript = transcript;
    this.#machine = machine;
    this.#root = locateCliFolder(transcript.root, env, cwd);
  }

  /** Two machines can share a home, and then there is only one copy. */
  async isAlso(other: Shelf): Promise<boolean> {
    const mark = `.reins-${newId()}`;
    await this.#machine.writeFile(join(this.#root, mark), '');
    try {
      return (await other.#machine.resolve(join(other.#root, mark))) !== undefined;
    } finally {
      await runScript(this.#machine, 'rm -f "$1"', [join(this.#root, mark)]);
    }
  }

  async read(id: string): Promise<SavedFile[]> {
    const files: SavedFile[] = [];
    for (let next: string | undefined = id, depth = 0; next && depth < MAX_FORK_DEPTH; depth++) {
      const base: string | undefined = next === id ? undefined : next;
      const paths = await this.#pathsOf(next);
      next = undefined;
      for (const path of paths) {
        const content = await this.#machine.readFile(join(this.#root, path), MAX_MOVED_MB * 1e6);
        if (!content) continue;
        files.push({ path, content, base });
        const header = parseRecord(content.toString('utf8', 0, content.indexOf('\n')));
        next ??= header && this.#transcript.history?.read(header, {})?.facts?.base;
      }
    }
    return files;
  }

  async write(files: readonly SavedFile[], cwd: string): Promise<void> {
    const { move } = this.#transcript;
    const rewrite = (line: string) => {
      const record = parseRecord(line);
      const next = record && move.record?.(record, cwd);
      return next ? JSON.stringify(next) : line;
    };
    for (const { path, content, base } of files) {
      if (base !== undefined && (await this.#pathsOf(base)).length > 0) continue;
      const text =
        move.record && path.endsWith('.jsonl') && content.toString().split('\n').map(rewrite).join('\n');
      await this.#machine.writeFile(join(this.#root, move.path?.(path, cwd) ?? path), text || content);
    }
  }

  /** Takes a conversation out of the CLI's sight, so that nobody resumes an old copy of it. Nothing is deleted. */
  async setAside(id: string, folder: string): Promise<void> {
    const paths = await this.#pathsOf(id);
    if (paths.length > 0) await runScript(this.#machine, SET_ASIDE, [folder, this.#root, ...paths]);
  }

  async #pathsOf(id: string): Promise<string[]> {
    const { pattern, move } = this.#transcript;
    const found = await listFiles(this.#machine, this.#root, [pattern(id), ...(move.companions?.(id) ?? [])]);
    return found.map(({ path }) => path);
  }
}
