import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { SPOOL_FOLDER } from '../callbacks/forwarder.ts';
import { EXIT_FILE, SAVED_TERMINAL_FILE, type SavedTerminal, type TerminalExit } from '../keeper/protocol.ts';
import { carryBack } from '../launch/carry-back.ts';

const ANSWER_FILE = 'answer.json';

/** A session's private files: its last screen, which outlives each launch, and the files of the running one. */
export class SessionFolder {
  readonly sessionId: string;
  readonly path: string;

  constructor(parent: string, sessionId: string) {
    this.sessionId = sessionId;
    this.path = join(parent, sessionId);
  }

  launch(id: string): string {
    return join(this.path, id);
  }

  spool(launchId: string): string {
    return join(this.launch(launchId), SPOOL_FOLDER);
  }

  create(launchId: string): void {
    mkdirSync(this.spool(launchId), { recursive: true, mode: 0o700 });
  }

  /** Deletes all that an ended launch leaves but the last screen. */
  release(launchId: string): void {
    rmSync(join(this.path, EXIT_FILE), { force: true });
    carryBack(this.launch(launchId));
    // A late hook may be writing into it.
    rmSync(this.launch(launchId), { recursive: true, force: true, maxRetries: 3 });
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  savedTerminalPath(): string | undefined {
    const path = join(this.path, SAVED_TERMINAL_FILE);
    return existsSync(path) ? path : undefined;
  }

  savedTerminal(): SavedTerminal | undefined {
    return readRecord(() => gunzipSync(readFileSync(join(this.path, SAVED_TERMINAL_FILE))));
  }

  saveAnswer(text: string): void {
    writeFileSync(join(this.path, ANSWER_FILE), JSON.stringify(text), { mode: 0o600 });
  }

  answer(): string | undefined {
    return readRecord(() => readFileSync(join(this.path, ANSWER_FILE)));
  }

  exit(): TerminalExit | undefined {
    return readRecord(() => readFileSync(join(this.path, EXIT_FILE)));
  }
}

/** A crash leaves a keeper's file missing, and a power cut can leave it empty. Both mean "not known". */
function readRecord<Record>(read: () => Buffer): Record | undefined {
  try {
    return JSON.parse(read().toString()) as Record;
  } catch {
    return undefined;
  }
}
