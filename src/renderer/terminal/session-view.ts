import { messageOf } from '../../shared/errors.ts';
import type { TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';
import { api, onReconnect } from '../host/connection.ts';
import type { Display } from './display.ts';
import { type LastSeen, rememberSeen, takeLastSeen } from './last-seen.ts';
import { sizeForBox } from './measure.ts';
import { ReadingPosition } from './reading-position.ts';

/** Below the limit of one call, so that a paste of any size gets through. */
const MAX_INPUT_PART = 1_000_000;
/** A held key or a spun wheel asks again and again while the scrollback is on its way. */
const MAX_WAITING_ACTIONS = 20;
const HIDE_CURSOR = '\x1b[?25l';

const sameSize = (a: TerminalSize, b: TerminalSize) => a.cols === b.cols && a.rows === b.rows;

let lastView = 0;
let unloading = false;
addEventListener('pagehide', () => {
  unloading = true;
});
addEventListener('pageshow', () => {
  unloading = false;
});

/**
 * One session on one display, from the moment it is shown until it is hidden. It starts with the screen alone:
 * the scrollback costs some 10 MB and 50 ms, and most visits never look at it.
 */
export class SessionView {
  readonly sessionId: string;
  live: boolean;
  lacksScrollback = true;

  readonly #display: Display;
  readonly #position: ReadingPosition;
  readonly #unsubscribe: (() => void)[];
  #view = 0;
  /** What the display shows until the first frame. */
  #standIn: LastSeen['screen'] | undefined;
  #scrollback: 'unwanted' | 'wanted' | 'requested';
  #waiting: (() => void)[] = [];
  #wanted: TerminalSize | undefined;
  #reconnected = false;

  constructor(display: Display, sessionId: string, live: boolean) {
    this.#display = display;
    this.sessionId = sessionId;
    this.live = live;
    const { cols, rows } = display.terminal;
    const seen = takeLastSeen(sessionId);
    this.#position = seen?.position ?? new ReadingPosition();
    this.#scrollback = this.#position.isScrolledUp ? 'wanted' : 'unwanted';
    this.#unsubscribe = [
      api.on('terminal', ({ view, frame }) => view === this.#view && this.#receive(frame)),
      onReconnect(() => {
        this.#reconnected = true;
        this.#attach();
      }),
    ];
    this.#attach();
    this.#standIn = seen?.screen ?? { cols, rows, data: HIDE_CURSOR };
    display.replica.apply({ kind: 'snapshot', seq: 0, ...this.#standIn });
  }

  close(): void {
    if (this.#display.hasFocus) this.reportFocus(false);
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
    api.notify('terminal.detach', { view: this.#view });
    rememberSeen(this.sessionId, this.#display.terminal, this.#position);
  }

  setLive(live: boolean): void {
    if (live === this.live) return;
    this.live = live;
    this.#assertSelf();
  }

  withScrollback(action?: () => void): void {
    if (this.#scrollback === 'unwanted') this.#scrollback = 'wanted';
    if (action && this.#waiting.length < MAX_WAITING_ACTIONS) this.#waiting.push(action);
    if (!this.#standIn) this.#serveWaiting();
  }

  input(data: string, binary: boolean): void {
    if (!this.live) return;
    this.#position.forget();
    if (this.#display.hasFocus) this.#claimSize();
    for (let start = 0; start < data.length;) {
      const splitsPair = (data.codePointAt(start + MAX_INPUT_PART - 1) ?? 0) > 0xffff;
      const end = start + MAX_INPUT_PART + (splitsPair ? 1 : 0);
      api.notify('terminal.input', { view: this.#view, data: data.slice(start, end), binary });
      start = end;
    }
  }

  reportFocus(focused: boolean): void {
    if (unloading) return;
    if (this.live) api.notify('terminal.focus', { view: this.#view, focused });
    // The first frame brings the session's size, which there is nothing to compare with before.
    if (focused && !this.#standIn) this.#fit();
  }

  /** Follows a change of the pane or the font, and not one that another view has made to the grid. */
  refit(): void {
    if (this.#wanted && !sameSize(this.#wanted, sizeForBox(this.#display.element))) this.#fit();
  }

  #attach(): void {
    const { notices } = this.#display;
    const scrollback = this.#scrollback !== 'unwanted';
    if (scrollback) this.#scrollback = 'requested';
    if (this.#view) api.notify('terminal.detach', { view: this.#view });
    this.#view = ++lastView;
    const report = (problem?: string) => this.#display.view === this && notices.setState({ problem });
    api.call('terminal.attach', { id: this.sessionId, view: this.#view, scrollback }).then(
      () => report(),
      (error) => report(`This terminal cannot be shown. ${messageOf(error)}`),
    );
  }

  #receive(frame: TerminalFrame): void {
    // Fetching the scrollback is no reason to take the size from another view.
    const onlyScrollback = this.#scrollback === 'requested' && !this.#standIn && this.lacksScrollback;
    try {
      if (frame.kind === 'snapshot') this.#replace(frame);
      else this.#display.replica.apply(frame);
    } finally {
      api.notify('terminal.ack', { view: this.#view, seq: frame.seq });
    }
    // The first frame of a launch. A page that only came back online in the background takes nothing over.
    if (frame.seq <= 1) {
      if (this.#display.hasFocus || !(this.#reconnected || onlyScrollback)) this.#assertSelf();
      this.#reconnected = false;
    }
    this.#serveWaiting();
  }

  #replace(snapshot: TerminalFrame & { kind: 'snapshot' }): void {
    const { terminal, replica } = this.#display;
    const isDrawn = this.#standIn?.data === snapshot.data && sameSize(this.#standIn, snapshot);
    this.#standIn = undefined;
    this.#position.note(terminal);
    if (!isDrawn) replica.apply(snapshot);
    this.lacksScrollback = snapshot.partial === true;
    if (!this.lacksScrollback) this.#position.restore(terminal);
  }

  #serveWaiting(): void {
    if (!this.lacksScrollback) for (const action of this.#waiting.splice(0)) action();
    else if (this.#scrollback === 'wanted') this.#attach();
  }

  #assertSelf(): void {
    if (this.#display.hasFocus) this.reportFocus(true);
    else this.#fit();
  }

  #fit(): void {
    const { element, terminal, replica } = this.#display;
    if (element.clientWidth === 0 || element.clientHeight === 0) return;
    const earlier = this.#wanted;
    const wanted = sizeForBox(element);
    this.#wanted = wanted;
    if (this.live) {
      // An earlier request may still be on its way, so a changed wish is sent even if it matches the grid.
      this.#claimSize(earlier !== undefined && !sameSize(earlier, wanted));
      return;
    }
    replica.apply({ kind: 'output', seq: 0, data: HIDE_CURSOR });
    // No program is left to redraw, and only the normal screen can be reflowed without loss.
    if (terminal.buffer.active.type === 'normal') terminal.resize(wanted.cols, wanted.rows);
  }

  /**
   * Only what the user does here asks for a size, and the grid changes only when the stream says so. Two
   * views of one session therefore never answer each other.
   */
  #claimSize(always = false): void {
    const size = this.#wanted;
    if (size && (always || !sameSize(size, this.#display.terminal)))
      api.notify('terminal.resize', { view: this.#view, size });
  }
}
