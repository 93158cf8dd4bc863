import { existsSync, type FSWatcher, readFileSync, watch, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { HarnessRegistration } from '@reins/harness-sdk';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { type Settings, settingsSchema } from '../../shared/settings.ts';
import { Signal } from '../system/signal.ts';
import { editJsonc, parseJsonc } from './jsonc.ts';
import { parseSettings } from './parse-settings.ts';

const SCHEMA_NAME = 'settings.schema.json';
const NEW_FILE = `{\n  "$schema": "./${SCHEMA_NAME}"\n}\n`;
/** Editors save in several steps, and the file is empty or absent between them. */
const SAVE_SETTLE_MS = 100;

/** The user's settings file. It is theirs: edits keep its comments, and a broken one is never replaced. */
export class SettingsFile {
  readonly changed = new Signal();
  readonly path: string;
  /** The last good content. */
  value: Settings = settingsSchema.parse({});
  /** The top-level keys that it states. The others in `value` are defaults. */
  statedKeys: string[] = [];
  error: string | null = null;
  readonly #roster: readonly HarnessRegistration[];
  readonly #watcher: FSWatcher;

  constructor(path: string, roster: readonly HarnessRegistration[]) {
    this.path = path;
    this.#roster = roster;
    this.reload();
    const settle = setTimeout(() => this.reload(), SAVE_SETTLE_MS).unref();
    this.#watcher = watch(dirname(path), (_, name) => name === basename(path) && settle.refresh());
  }

  /** The settings as they are on disk now. A broken file may hold a limit, so nothing acts without it. */
  require(): Settings {
    this.reload();
    if (this.error) throw new ReinsError('refused', this.error);
    return this.value;
  }

  reload(): void {
    const before = [this.value, this.error];
    try {
      const text = this.#read();
      this.value = parseSettings(text, this.#roster);
      this.statedKeys = Object.keys(parseJsonc(text) as object);
      this.error = null;
    } catch (error) {
      this.error = `${this.path} cannot be used. ${messageOf(error)}`;
    }
    if (!isDeepStrictEqual(before, [this.value, this.error])) this.changed.emit();
  }

  set(path: string[], value: unknown): void {
    this.require();
    const text = this.#read();
    const edited = editJsonc(text, path, value);
    if (edited === text) return;
    parseSettings(edited, this.#roster);
    writeFileAtomic.sync(this.path, edited);
    this.#writeSchema();
    this.reload();
  }

  #writeSchema(): void {
    const schema = z.toJSONSchema(settingsSchema, { io: 'input' });
    writeFileSync(join(dirname(this.path), SCHEMA_NAME), `${JSON.stringify(schema, null, 2)}\n`);
  }

  close(): void {
    this.#watcher.close();
  }

  #read(): string {
    return existsSync(this.path) ? new TextDecoder().decode(readFileSync(this.path)) : NEW_FILE;
  }
}
