import '@xterm/xterm/css/xterm.css';
import { SearchAddon } from '@xterm/addon-search';
import { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand/vanilla';
import { messageOf } from '../../shared/errors.ts';
import { prepareTerminal, TERMINAL_OPTIONS } from '../../shared/terminal/options.ts';
import { Replica } from '../../shared/terminal/replica.ts';
import type { TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';
import { api, onReconnect } from '../host/connection.ts';
import { handleKeys } from './keys.ts';
import { handleLinks } from './links.ts';
import { FONT_FAMILY, LINE_HEIGHT, PADDING, SCROLLBAR_WIDTH, sizeForBox } from './measure.ts';
import { ReadingPosition } from './reading-position.ts';
import { type Scheme, themeFor } from './theme.ts';

export const MAX_MATCHES = 1000;
/** A drag changes the size with every frame, and each change makes the program redraw. */
const RESIZE_INTERVAL_MS = 60;
/** Below the limit of one call, so that a paste of any size gets through. */
const MAX_INPUT_PART = 1_000_000;
/** Programs choose colours for a background that they have only guessed. */
const MIN_CONTRAST = 4.5;
const HIDE_CURSOR = '\x1b[?25l';

export interface ViewOptions {
  live: boolean;
  scheme: Scheme;
  fontSize: number;
}

let lastView = 0;
let unloading = false;
addEventListener('pagehide', () => {
  unloading = true;
});
addEventListener('pageshow', () => {
  unloading = false;
});

/**
 * One xterm attached to one session. While hidden it acknowledges nothing, so the keeper soon stops sending
 * to it, and resynchronises it when it is shown again.
 */
export class SessionView {
  readonly sessionId: string;
  readonly terminal: Terminal;
  readonly search = new SearchAddon({ highlightLimit: MAX_MATCHES });
  readonly notices = createStore<{ link?: string; problem?: string }>(() => ({}));

  readonly #view = ++lastView;
  readonly #element = document.createElement('div');
  readonly #replica: Replica;
  readonly #position = new ReadingPosition();
  readonly #observer = new ResizeObserver(() => this.#fitSoon());
  readonly #unsubscribe: (() => void)[];
  #options: ViewOptions;
  #wanted: TerminalSize | undefined;
  #fitTimer: number | undefined;
  #seq: number | undefined;
  #shown = false;
  #hasFocus = false;
  #reconnected = false;

  constructor(sessionId: string, parent: HTMLElement, options: ViewOptions) {
    this.sessionId = sessionId;
    this.#options = options;
    this.terminal = prepareTerminal(
      new Terminal({
        ...TERMINAL_OPTIONS,
        ...sizeForBox(parent.clientWidth, parent.clientHeight, options.fontSize),
        fontFamily: FONT_FAMILY,
        fontSize: options.fontSize,
        lineHeight: LINE_HEIGHT,
        theme: themeFor(options.scheme),
        minimumContrastRatio: MIN_CONTRAST,
        scrollbar: { width: SCROLLBAR_WIDTH },
        macOptionClickForcesSelection: true,
        // It would type arrow keys, which recall history in an agent.
        altClickMovesCursor: false,
      }),
    );
    this.#replica = new Replica(this.terminal, (data, binary) => this.#input(data, binary));
    this.#unsubscribe = [
      api.on('terminal', ({ view, frame }) => view === this.#view && this.#receive(frame)),
      onReconnect(() => {
        this.#reconnected = true;
        this.#attach();
      }),
    ];
    this.#attach();

    this.#element.className = 'terminal-surface';
    this.#element.style.padding = `${PADDING.top}px ${PADDING.right}px ${PADDING.bottom}px ${PADDING.left}px`;
    parent.append(this.#element);
    this.terminal.open(this.#element);
    this.terminal.loadAddon(this.search);
    handleKeys(this.terminal);
    handleLinks(this.terminal, (link) => this.notices.setState({ link }));
    this.terminal.textarea?.addEventListener('focus', () => this.#setFocus(true));
    this.terminal.textarea?.addEventListener('blur', () => this.#setFocus(false));
    // The right button opens our menu, so a program that tracks the mouse must not act on it as well.
    this.#element.addEventListener(
      'mousedown',
      (event) => event.button === 2 && event.stopPropagation(),
      true,
    );
  }

  show(parent: HTMLElement): void {
    this.#shown = true;
    if (this.#element.parentElement !== parent) parent.append(this.#element);
    this.#observer.observe(this.#element);
    this.#acknowledge();
  }

  hide(): void {
    this.#shown = false;
    this.#observer.disconnect();
    this.terminal.blur();
    this.#setFocus(false);
    this.#element.remove();
    this.notices.setState({ link: undefined });
  }

  configure(options: ViewOptions): void {
    const before = this.#options;
    this.#options = options;
    if (options.scheme !== before.scheme) this.terminal.options.theme = themeFor(options.scheme);
    this.terminal.options.fontSize = options.fontSize;
    if (options.live !== before.live || options.fontSize !== before.fontSize) this.#assertSelf();
  }

  dispose(): void {
    clearTimeout(this.#fitTimer);
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
    api.notify('terminal.detach', { view: this.#view });
    this.terminal.dispose();
  }

  #attach(): void {
    this.#seq = undefined;
    api.call('terminal.attach', { id: this.sessionId, view: this.#view }).then(
      () => this.notices.setState({ problem: undefined }),
      (error) => this.notices.setState({ problem: `This terminal cannot be shown. ${messageOf(error)}` }),
    );
  }

  #receive(frame: TerminalFrame): void {
    this.#seq = frame.seq;
    try {
      if (frame.kind === 'snapshot')
        this.#position.keepThrough(this.terminal, () => this.#replica.apply(frame));
      else this.#replica.apply(frame);
    } finally {
      this.#acknowledge();
    }
    // The first frame of a launch. A page that only came back online in the background takes nothing over.
    if (frame.seq > 1) return;
    if (this.#hasFocus || !this.#reconnected) this.#assertSelf();
    this.#reconnected = false;
  }

  #assertSelf(): void {
    if (this.#hasFocus) this.#setFocus(true);
    else this.#fit();
  }

  #acknowledge(): void {
    if (this.#shown && this.#seq !== undefined)
      api.notify('terminal.ack', { view: this.#view, seq: this.#seq });
  }

  #input(data: string, binary: boolean): void {
    if (!this.#options.live) return;
    this.#position.forget();
    if (this.#hasFocus) this.#claimSize();
    for (let start = 0; start < data.length; ) {
      const splitsPair = (data.codePointAt(start + MAX_INPUT_PART - 1) ?? 0) > 0xffff;
      const end = start + MAX_INPUT_PART + (splitsPair ? 1 : 0);
      api.notify('terminal.input', { view: this.#view, data: data.slice(start, end), binary });
      start = end;
    }
  }

  #setFocus(focused: boolean): void {
    if (unloading || (!focused && !this.#hasFocus)) return;
    this.#hasFocus = focused;
    if (this.#options.live) api.notify('terminal.focus', { view: this.#view, focused });
    if (focused) this.#fit();
  }

  #fitSoon(): void {
    if (this.#fitTimer !== undefined) return;
    this.#fitTimer = window.setTimeout(() => {
      this.#fitTimer = undefined;
      this.#fit();
    }, RESIZE_INTERVAL_MS);
  }

  #fit(): void {
    const { clientWidth, clientHeight } = this.#element;
    if (!this.#shown || clientWidth === 0 || clientHeight === 0) return;
    const earlier = this.#wanted;
    const wanted = sizeForBox(clientWidth, clientHeight, this.#options.fontSize);
    this.#wanted = wanted;
    if (this.#options.live) {
      // An earlier request may still be on its way, so a changed wish is sent even if it matches the grid.
      this.#claimSize(
        earlier !== undefined && (earlier.cols !== wanted.cols || earlier.rows !== wanted.rows),
      );
      return;
    }
    this.#replica.apply({ kind: 'output', seq: 0, data: HIDE_CURSOR });
    if (this.terminal.buffer.active.type === 'normal') {
      // No program is left to redraw, and only the normal screen can be reflowed without loss.
      this.terminal.resize(wanted.cols, wanted.rows);
    }
  }

  /**
   * Only what the user does here asks for a size, and the grid changes only when the stream says so. Two
   * views of one session therefore never answer each other.
   */
  #claimSize(always = false): void {
    const size = this.#wanted;
    if (!size || (!always && size.cols === this.terminal.cols && size.rows === this.terminal.rows)) return;
    api.notify('terminal.resize', { view: this.#view, size });
  }
}
