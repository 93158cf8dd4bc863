import { isUtf8 } from 'node:buffer';
import type { TerminalFrame, TerminalSize } from '../../../shared/terminal/stream.ts';
import { allowedSize } from '../../../shared/terminal-limits.ts';
import type { Api } from '../host.ts';
import { DETACH_KEY, OuterKeys } from './outer-keys.ts';
import { OuterScreen } from './outer-screen.ts';

const HINT = `${DETACH_KEY} detaches`;
const HINT_MS = 3000;
/** A program answers its new size by drawing over the hint, so the hint is drawn again after this long. */
const RESIZE_SETTLE_MS = 300;

/** A terminal that states no size reports 0. */
function outerSize(): TerminalSize {
  const { columns, rows } = process.stdout;
  return allowedSize(columns || 80, rows || 24);
}

/** One session, shown in this process's terminal from construction until `close`. */
export class Attachment {
  readonly #api: Api;
  readonly #id: string;
  readonly #screen = new OuterScreen();
  readonly #keys = new OuterKeys();
  readonly #stopListening: () => void;
  #hinting = true;
  /** They start when the hint is first drawn. */
  #hintTimers: NodeJS.Timeout[] | undefined;
  /** Each redraw is a new view, which tells its frames from those that were already on their way. */
  #view: number;
  /** Another view has given the session its own size, and the stream makes no sense at this one. */
  #displaced = false;

  /** `view` is attached already. */
  constructor(api: Api, id: string, view: number, onDetachKey: () => void) {
    this.#api = api;
    this.#id = id;
    this.#view = view;
    this.#stopListening = api.on('terminal', ({ view, frame }) => view === this.#view && this.#show(frame));
    process.stdin.setRawMode(true).on('data', (chunk: Buffer) => {
      const { input, focused, detach } = this.#keys.read(chunk.toString('latin1'));
      if (focused !== undefined) this.#focus(focused);
      if (input) this.#type(input);
      if (detach) onDetachKey();
    });
    process.stdout.on('resize', this.#claimSize).write(this.#screen.enter(outerSize().rows));
    this.#claimSize();
    this.#focus(true);
  }

  close(): void {
    for (const timer of this.#hintTimers ?? []) clearTimeout(timer);
    this.#stopListening();
    this.#focus(false);
    process.stdout.off('resize', this.#claimSize).write(this.#screen.leave());
    process.stdin.setRawMode(false).destroy();
  }

  readonly #claimSize = (): void => {
    this.#api.notify('terminal.resize', { view: this.#view, size: outerSize() });
    this.#redraw();
  };

  #redraw(): void {
    this.#api.notify('terminal.detach', { view: this.#view });
    this.#api.notify('terminal.attach', { id: this.#id, view: ++this.#view, scrollback: false });
  }

  #dropHint(): void {
    if (!this.#hinting) return;
    this.#hinting = false;
    this.#redraw();
  }

  #focus(focused: boolean): void {
    this.#api.notify('terminal.focus', { view: this.#view, focused });
    this.#api.notify('inbox.look', { sessions: focused ? [this.#id] : [] });
  }

  #type(input: string): void {
    if (this.#displaced) {
      // The key is not passed on, because the user cannot see what it would answer.
      this.#claimSize();
      return;
    }
    const bytes = Buffer.from(input, 'latin1');
    const data = isUtf8(bytes) ? { data: bytes.toString() } : { data: input, binary: true };
    this.#api.notify('terminal.input', { view: this.#view, ...data });
    this.#dropHint();
  }

  #show(frame: TerminalFrame): void {
    const wasAlternate = this.#screen.isAlternate;
    // A terminal is written synchronously, so a slow one acknowledges late and is skipped ahead.
    process.stdout.write(this.#draw(frame));
    this.#api.notify('terminal.ack', { view: this.#view, seq: frame.seq });
    // Only the mirror knows the cursor and keyboard flags to which the normal screen returns.
    const stale =
      frame.kind === 'output' ? wasAlternate && !this.#screen.isAlternate : frame.kind === 'resize';
    if (stale) this.#redraw();
  }

  #draw(frame: TerminalFrame): string {
    if (frame.kind === 'output') return this.#displaced ? '' : this.#screen.output(frame.data);
    if (frame.kind !== 'snapshot') return '';
    const { cols, rows } = outerSize();
    this.#displaced = frame.cols !== cols || frame.rows !== rows;
    if (this.#displaced) {
      const note = `Another view has resized this session to ${frame.cols}×${frame.rows}.`;
      return `${this.#screen.blank()}${note}\r\nAny key brings it back here, and ${HINT}.`;
    }
    this.#hintTimers ??= [
      setTimeout(() => this.#redraw(), RESIZE_SETTLE_MS),
      setTimeout(() => this.#dropHint(), HINT_MS),
    ];
    return this.#screen.snapshot(frame.data, rows) + (this.#hinting ? this.#screen.label(HINT, cols) : '');
  }
}
