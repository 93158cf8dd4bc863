import { isDisconnection } from '../../../shared/errors.ts';
import type { ControlClient } from './control-client.ts';

/** tmux parses a command in time that grows faster than its length. */
const BYTES_PER_COMMAND = 256;
const MAX_UNCONFIRMED_BYTES = 8 * 1024 * 1024;

/** Sends bytes to a pane as they are, so tmux's idea of keys and modes plays no part. Nothing is ever sent twice. */
export class PaneInput {
  #unconfirmed = 0;
  #wasLost = false;
  readonly #onConfirmed: () => void;

  constructor(onConfirmed: () => void) {
    this.#onConfirmed = onConfirmed;
  }

  get isInDoubt(): boolean {
    return this.#wasLost || this.#unconfirmed > 0;
  }

  send(control: ControlClient, pane: string, data: Buffer): boolean {
    if (this.#unconfirmed + data.length > MAX_UNCONFIRMED_BYTES) return false;
    for (let at = 0; at < data.length; at += BYTES_PER_COMMAND) {
      const part = data.subarray(at, at + BYTES_PER_COMMAND);
      this.#unconfirmed += part.length;
      control
        .run([`send-keys -t ${pane} -H${part.toString('hex').replace(/../g, ' $&')}`])
        .catch((error) => {
          this.#wasLost ||= isDisconnection(error);
        })
        .finally(() => {
          this.#unconfirmed -= part.length;
          if (this.#unconfirmed === 0) this.#onConfirmed();
        });
    }
    return true;
  }

  /** For when the screen shows what arrived. */
  forgetLoss(): void {
    this.#wasLost = false;
  }
}
