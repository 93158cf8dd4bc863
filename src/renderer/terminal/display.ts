import '@xterm/xterm/css/xterm.css';
import { SearchAddon } from '@xterm/addon-search';
import { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand/vanilla';
import { prepareTerminal, TERMINAL_OPTIONS } from '../../shared/terminal/options.ts';
import { Replica } from '../../shared/terminal/replica.ts';
import { currentScheme, useScheme } from '../app/theme.ts';
import { useHost } from '../host/host-store.ts';
import { keepCursorSteady, measureLettersWith } from './drawn-internals.ts';
import { currentFont, onZoom } from './font.ts';
import { handleKeys } from './keys.ts';
import { handleLinks } from './links.ts';
import { LINE_HEIGHT, measureLetter, PADDING, SCROLLBAR_WIDTH, sizeForBox } from './measure.ts';
import { handleFiles } from './paste.ts';
import { handleProgramCopy } from './program-copy.ts';
import { SessionView } from './session-view.ts';
import { skipIdleColorResets, themeFor } from './theme.ts';
import { drawWithWebgl } from './webgl.ts';

export const MAX_MATCHES = 1000;
/** A drag changes the size with every frame, and each change makes the program redraw. */
const RESIZE_INTERVAL_MS = 60;
/** Programs choose colours for a background that they have only guessed. */
const MIN_CONTRAST = 4.5;
const MESSAGE_MS = 4000;
const OFFER_MS = 20_000;
const WHEEL_ROWS = 3;
const MAX_TAP_PIXELS = 10;

interface Notices {
  /** The target under the pointer. */
  link?: string;
  /** Why the session cannot be shown. */
  problem?: string;
  /** It passes by itself. `offer` is text for the user to copy. */
  message?: { text: string; offer?: string };
}

/**
 * A pane's xterm, which shows one session after another. Making an xterm takes longer than a frame and filling
 * one does not, so a hidden session has none.
 */
export class Display {
  readonly element = document.createElement('div');
  readonly terminal: Terminal;
  readonly replica: Replica;
  readonly search = new SearchAddon({ highlightLimit: MAX_MATCHES });
  readonly notices = createStore<Notices>(() => ({}));
  view: SessionView | undefined;
  hasFocus = false;

  readonly #observer = new ResizeObserver(() => this.#fitSoon());
  #whileMounted: (() => void)[] = [];
  #scheme = currentScheme();
  #fitTimer: number | undefined;
  #messageTimer: number | undefined;

  constructor(parent: HTMLElement) {
    const { element } = this;
    const terminal = new Terminal({
      ...TERMINAL_OPTIONS,
      ...sizeForBox(parent),
      ...currentFont(),
      lineHeight: LINE_HEIGHT,
      theme: themeFor(this.#scheme),
      minimumContrastRatio: MIN_CONTRAST,
      rescaleOverlappingGlyphs: true,
      scrollbar: { width: SCROLLBAR_WIDTH },
      macOptionClickForcesSelection: true,
      // It would type arrow keys, which recall history in an agent.
      altClickMovesCursor: false,
    });
    this.terminal = prepareTerminal(terminal);
    this.replica = new Replica(terminal, (data, binary) => this.view?.input(data, binary));

    element.className = 'terminal-surface';
    element.style.padding = `${PADDING.top}px ${PADDING.right}px ${PADDING.bottom}px ${PADDING.left}px`;
    parent.append(element);
    terminal.open(element);
    measureLettersWith(terminal, () => measureLetter(currentFont()));
    terminal.loadAddon(this.search);
    skipIdleColorResets(terminal);
    keepCursorSteady(terminal);
    handleKeys(this);
    handleLinks(this);
    handleFiles(this);
    handleProgramCopy(this);
    this.#handlePointer();
    // A new pixel ratio changes the cells and not the pane.
    terminal.onDimensionsChange(() => this.#fitSoon());
    terminal.textarea?.addEventListener('focus', () => this.#setFocus(true));
    terminal.textarea?.addEventListener('blur', () => this.#setFocus(false));
  }

  mount(parent: HTMLElement): void {
    if (this.element.parentElement !== parent) parent.append(this.element);
    this.#observer.observe(this.element);
    const configure = () => this.#configure();
    configure();
    this.#whileMounted = [
      useHost.subscribe((host, before) => host.settings !== before.settings && configure()),
      useScheme.subscribe(configure),
      onZoom(configure),
      drawWithWebgl(this.terminal),
    ];
  }

  unmount(): void {
    this.show(undefined);
    for (const stop of this.#whileMounted) stop();
    this.#observer.disconnect();
    this.terminal.blur();
    this.#setFocus(false);
    this.element.remove();
  }

  show(session: { id: string; live: boolean } | undefined): void {
    if (session && session.id === this.view?.sessionId) {
      this.view.setLive(session.live);
      return;
    }
    this.view?.close();
    this.notices.setState({}, true);
    this.view = session && new SessionView(this, session.id, session.live);
  }

  /** Runs an action that needs more than the screen, at once if the rest is here already. */
  withScrollback(action?: () => void): void {
    this.view?.withScrollback(action);
  }

  say(text: string, offer?: string): void {
    this.notices.setState({ message: { text, offer } });
    clearTimeout(this.#messageTimer);
    const clear = () => this.notices.setState({ message: undefined });
    this.#messageTimer = window.setTimeout(clear, offer ? OFFER_MS : MESSAGE_MS);
  }

  #configure(): void {
    const { options } = this.terminal;
    if (this.#scheme !== currentScheme()) options.theme = themeFor(currentScheme());
    this.#scheme = currentScheme();
    Object.assign(options, currentFont(), { macOptionIsMeta: useHost.getState().settings.optionAsAlt });
  }

  #handlePointer(): void {
    const { element, terminal } = this;
    // The right button opens our menu, so a program that tracks the mouse must not act on it as well.
    element.addEventListener('mousedown', (event) => event.button === 2 && event.stopPropagation(), true);
    // A pointer comes before a scroll or a selection, which then need not wait.
    for (const name of ['pointermove', 'pointerdown'])
      element.addEventListener(name, () => this.withScrollback());
    // xterm takes every touch for scrolling, so a tap would never open a phone's keyboard.
    let downAt = 0;
    element.addEventListener('pointerdown', ({ clientY }) => {
      downAt = clientY;
    });
    element.addEventListener('pointerup', ({ pointerType, clientY }) => {
      if (pointerType === 'touch' && Math.abs(clientY - downAt) < MAX_TAP_PIXELS) terminal.focus();
    });
    const onWheel = ({ deltaY }: WheelEvent) => {
      if (deltaY < 0 && this.view?.lacksScrollback && terminal.modes.mouseTrackingMode === 'none')
        this.withScrollback(() => terminal.scrollLines(-WHEEL_ROWS));
    };
    element.addEventListener('wheel', onWheel, { capture: true, passive: true });
  }

  #setFocus(focused: boolean): void {
    if (!focused && !this.hasFocus) return;
    this.hasFocus = focused;
    this.view?.reportFocus(focused);
  }

  #fitSoon(): void {
    this.#fitTimer ??= window.setTimeout(() => {
      this.#fitTimer = undefined;
      this.view?.refit();
    }, RESIZE_INTERVAL_MS);
  }
}
