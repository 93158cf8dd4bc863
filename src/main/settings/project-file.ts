import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { formatAddress } from '../../shared/address.ts';
import type { ProjectFileState } from '../../shared/config-api.ts';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import type { ProjectSettings } from '../../shared/settings.ts';
import type { Machine } from '../machines/machine.ts';
import { isInside } from '../projects/folders.ts';
import type { Store } from '../store/store.ts';
import { editJsonc } from './jsonc.ts';
import { parseProjectSettings, type Roster } from './parse-settings.ts';

const MAX_FILE_BYTES = 64 * 1024;
const LIMITS =
  'A project may set only defaultPolicy, maxPolicy, guidance, personas, worktrees, checks, checkMode, checkGate, checkRounds, assistantExtensions, and the model and effort of a harness.';

interface Trust {
  digest: string;
  limits: Pick<ProjectSettings, 'defaultPolicy' | 'maxPolicy'>;
}

/** Spells out whatever could hide or reorder text in the review, or drive a terminal. */
function visible(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
}

/** A project's `.reins/config.json`, read afresh for each use. Trust is bound to its exact bytes. */
export class ProjectFile {
  readonly #machine: Machine;
  readonly #project: Project;
  readonly #store: Store;
  readonly #roster: Roster;
  readonly #path: string;
  readonly #trustKey: string;

  constructor(machine: Machine, project: Project, store: Store, roster: Roster) {
    this.#machine = machine;
    this.#project = project;
    this.#store = store;
    this.#roster = roster;
    this.#path = join(project.path, '.reins', 'config.json');
    this.#trustKey = `trust:${project.id}`;
  }

  /** Unless the file is trusted, only the limits that were last trusted apply: an agent can edit the file. */
  async read(): Promise<{ state: ProjectFileState; settings: ProjectSettings }> {
    const trusted = this.#trusted();
    const found = {
      path: formatAddress({ host: this.#project.host, path: this.#path }),
      content: '',
      digest: '',
    };
    const ignored = (status: ProjectFileState['status'], why?: string) => ({
      state: { ...found, status, notice: why ? visible(`${found.path} is ignored. ${why}`) : null },
      settings: trusted?.limits ?? {},
    });
    try {
      const bytes = await this.#bytes();
      if (!bytes) return ignored('absent');
      const text = new TextDecoder().decode(bytes);
      Object.assign(found, { content: visible(text), digest: hash('sha256', bytes) });
      const settings = this.#parse(text);
      if (trusted?.digest === found.digest)
        return { state: { ...found, status: 'trusted', notice: null }, settings };
      return trusted
        ? ignored('changed', 'It has changed since you trusted it.')
        : ignored('untrusted', 'You have not trusted it yet.');
    } catch (error) {
      if (isDisconnection(error)) throw error;
      return ignored('invalid', messageOf(error));
    }
  }

  async trust(digest: string | null): Promise<void> {
    const bytes = digest === null ? undefined : await this.#bytes();
    if (digest !== null && digest !== (bytes && hash('sha256', bytes))) {
      throw new ReinsError('refused', `${this.#path} changed while you were reading it. Review it again.`);
    }
    this.#remember(bytes);
  }

  /** The user's own edit keeps trust, but never extends it to content that they have not seen. */
  async set(path: (string | number)[], value: unknown): Promise<void> {
    const bytes = await this.#bytes();
    const wasTrusted = !bytes || hash('sha256', bytes) === this.#trusted()?.digest;
    const text = bytes ? new TextDecoder().decode(bytes) : '{}\n';
    const edited = editJsonc(text, path, value);
    if (edited === text) return;
    this.#parse(edited);
    await this.#machine.writeFile((await this.#realPath()) ?? this.#path, edited, 'shared');
    if (wasTrusted) this.#remember(Buffer.from(edited));
  }

  #trusted(): Trust | undefined {
    return (this.#store.preference(this.#trustKey) as Trust | null) ?? undefined;
  }

  #remember(bytes: Buffer | undefined): void {
    let trust: Trust | null = null;
    if (bytes) {
      const { defaultPolicy, maxPolicy } = this.#parse(new TextDecoder().decode(bytes));
      trust = { digest: hash('sha256', bytes), limits: { defaultPolicy, maxPolicy } };
    }
    this.#store.savePreference(this.#trustKey, trust);
  }

  #parse(text: string): ProjectSettings {
    try {
      return parseProjectSettings(text, this.#roster);
    } catch (error) {
      const message = messageOf(error);
      throw new ReinsError('invalid', message.includes('Unrecognized') ? `${message} ${LIMITS}` : message);
    }
  }

  /** The repository decides what is at this path, which may be a link, a pipe or a huge file. */
  async #bytes(): Promise<Buffer | undefined> {
    const path = await this.#realPath();
    return path === undefined ? undefined : this.#machine.readFile(path, MAX_FILE_BYTES);
  }

  async #realPath(): Promise<string | undefined> {
    let real: string | undefined;
    for (const path of [dirname(this.#path), this.#path]) {
      real = (await this.#machine.resolve(path))?.path;
      if (real === undefined) break;
      if (!isInside(this.#project.path, real))
        throw new ReinsError('refused', `${path} is a link that leads out of the project.`);
    }
    return real;
  }
}
