import { createRequire } from 'node:module';
import * as z from 'zod';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { runProbe } from '../system/run-probe.ts';
import type { Env } from '../system/session-env.ts';

/** Long enough to answer the system's unlock dialog. */
const USE_LIMIT_MS = 60_000;
const CHECK_LIMIT_MS = 5000;

/*
 * The binding's constructor blocks on D-Bus, and its calls cannot be cancelled, so each use gets a process
 * that can be killed. The key travels by pipe. Without `store`, Linux would quietly fall back to the kernel's
 * keyring, which is emptied at reboot.
 */
const HELPER = `
require('node:readline').createInterface(process.stdin).once('line', (line) => {
  try {
    const { binding, method, id, args } = JSON.parse(line);
    const entry = new (require(binding).Entry)('Reins', id, { linux: { store: 'secret-service' } });
    console.log(JSON.stringify({ result: entry[method](...args) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message.split('\\n')[0] }));
  }
});`;

const answerSchema = z.object({ result: z.unknown().optional(), error: z.string().optional() });

/** The system's keychain. Entries are named by an id that says nothing of the key. */
export class Keychain {
  /** Every key that has passed through this process. */
  readonly seen = new Set<string>();
  readonly #env: Env;

  constructor(env: Env) {
    this.#env = { ...env, ELECTRON_RUN_AS_NODE: '1' };
  }

  /** Why the keychain cannot be used, if so. Looking for an entry that is not there unlocks nothing. */
  problem(): Promise<string | null> {
    return this.#call('getPassword', 'check', [], CHECK_LIMIT_MS).then(() => null, messageOf);
  }

  async read(id: string): Promise<string | undefined> {
    const key = await this.#call('getPassword', id);
    if (typeof key !== 'string') return undefined;
    this.seen.add(key);
    return key;
  }

  async write(id: string, key: string): Promise<void> {
    this.seen.add(key);
    await this.#call('setPassword', id, [key]);
  }

  async remove(id: string): Promise<void> {
    await this.#call('deletePassword', id);
  }

  async #call(method: string, id: string, args: string[] = [], timeoutMs = USE_LIMIT_MS): Promise<unknown> {
    try {
      const binding = createRequire(import.meta.filename).resolve('@napi-rs/keyring');
      const { result, error } = await runProbe(
        { file: process.execPath, env: this.#env, cwd: '/', timeoutMs },
        {
          args: ['-e', HELPER],
          stdin: `${JSON.stringify({ binding, method, id, args })}\n`,
          read: (stdout) => (stdout.endsWith('\n') ? parseAnswer(stdout) : undefined),
        },
      );
      if (error !== undefined) throw new Error(error);
      return result;
    } catch (error) {
      throw new ReinsError(
        'refused',
        `The keychain is missing, locked or not answering (${messageOf(error)}).`,
      );
    }
  }
}

/** A parser's own error would quote the text, which may hold a key. */
function parseAnswer(line: string): z.output<typeof answerSchema> {
  try {
    return answerSchema.parse(JSON.parse(line));
  } catch {
    return { error: 'its answer could not be read' };
  }
}
