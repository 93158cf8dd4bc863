import type { Screen } from '@reins/harness-sdk';
import type { Terminal } from '@xterm/headless';
import { activeBuffer, hiddenModes, historyLength, parse } from '../../shared/terminal/internals.ts';
import { SCROLLBACK_ROWS } from '../../shared/terminal/options.ts';
import { drawScreen, restoreSnapshot } from '../../shared/terminal/snapshot.ts';
import type { Palette, TerminalSize } from '../../shared/terminal/stream.ts';
import { Colors } from './colors.ts';
import { isPlain, PlainLines } from './plain-lines.ts';
import type { SavedTerminal, TerminalFacts } from './protocol.ts';
import { asScrollback, createHeadless, readScreen, screenText, textBelowHistory } from './screen.ts';
import { type Packed, Scrollback, screenfulRows } from './scrollback.ts';
import { STATUS_OSC, StatusReports } from './status-reports.ts';

export const MAX_TITLE_LENGTH = 512;
const MAX_RECENT_TITLES = 8;
const BRACKETED_PASTE_MODE = 2004;
/** Fewer rows than this, beyond a screenful, are quicker to parse than to skip. */
const MIN_SKIPPED_ROWS = 300;

interface State {
  terminal: Terminal;
  scrollback: Scrollback;
}

/**
 * The true state of one terminal, and the only part that answers its program's queries. Plain lines hold no
 * query, so they wait unparsed until something looks at the terminal.
 */
export class Mirror {
  readonly reports = new StatusReports();
  recentTitles: TerminalFacts['recentTitles'] = [];
  size: TerminalSize;

  readonly #colors: Colors;
  readonly #reply: (data: string) => void;
  #state: State;
  #waiting: PlainLines | undefined;
  #pasteWasOn = false;
  #reportChanges = 0;

  constructor(size: TerminalSize, palette: Palette, reply: (data: string) => void) {
    this.size = size;
    this.#colors = new Colors(palette);
    this.#reply = reply;
    this.#state = this.#open();
  }

  get title(): string {
    return this.recentTitles.at(-1)?.text ?? '';
  }

  get reportChanges(): number {
    return this.#reportChanges;
  }

  get hasScrollback(): boolean {
    const { terminal, scrollback } = this.#look();
    return historyLength(terminal) > 0 || scrollback.isSplit;
  }

  /** Whether the scrollback can be read without much work. */
  get isTidy(): boolean {
    return this.#look().scrollback.isTidy;
  }

  get wantsFocusReports(): boolean {
    return this.#state.terminal.modes.sendFocusMode;
  }

  /** `frame` must end between escape sequences. */
  write(frame: string): void {
    if (isPlain(frame)) {
      this.#waiting ??= this.#startWaiting();
      if (this.#waiting?.push(frame)) return;
    }
    parse(this.#look().terminal, frame);
  }

  resize(size: TerminalSize): void {
    // Rows are wrapped again, and some may come back to the screen, so the terminal needs them all.
    if (this.#look().scrollback.isSplit) this.#state = this.#open(this.snapshot(true));
    this.#state.terminal.resize(size.cols, size.rows);
    this.size = size;
  }

  revive(saved: SavedTerminal): void {
    const { terminal } = this.#look();
    restoreSnapshot(terminal, saved, asScrollback(saved));
    // Rows first: a taller screen must not pull the old text back out of the scrollback.
    terminal.resize(saved.cols, this.size.rows);
    terminal.resize(this.size.cols, this.size.rows);
    const { y } = hiddenModes(terminal);
    parse(terminal, y > 0 ? `\x1b[${y}S\x1b[H` : '');
  }

  setPalette(palette: Palette): void {
    if (this.#colors.setPalette(palette) && hiddenModes(this.#state.terminal).colorSchemeUpdates)
      this.#reply(this.#colors.schemeReport());
  }

  screen(): Screen {
    return readScreen(this.#look().terminal, this.#pasteWasOn);
  }

  text(all: boolean): string {
    const { terminal, scrollback } = this.#look();
    return all ? scrollback.text() + textBelowHistory(terminal) : screenText(terminal);
  }

  snapshot(withScrollback: boolean): string {
    const { terminal, scrollback } = this.#look();
    return (withScrollback ? scrollback.drawn() : '') + this.#colors.draw() + drawScreen(terminal);
  }

  /** Does a short piece of the work of compressing the scrollback, and returns whether there was any. */
  tidy(): boolean {
    return this.#look().scrollback.tidy();
  }

  /** Without `whole`, it leaves out old scrollback that is not tidy yet. */
  pack(whole: boolean): Packed {
    return this.#look().scrollback.pack(this.snapshot(false), whole);
  }

  /** Nothing if lines do not simply scroll through the whole screen into the scrollback. */
  #startWaiting(): PlainLines | undefined {
    const { terminal } = this.#state;
    const { scrollTop, scrollBottom } = hiddenModes(terminal);
    if (activeBuffer(terminal) === 'alt' || scrollTop > 0 || scrollBottom < terminal.rows - 1)
      return undefined;
    const wrapsAt = terminal.modes.wraparoundMode ? terminal.cols : Number.POSITIVE_INFINITY;
    return new PlainLines(SCROLLBACK_ROWS + screenfulRows(terminal), wrapsAt);
  }

  #look(): State {
    const { terminal, scrollback } = this.#state;
    const lines = this.#waiting;
    this.#waiting = undefined;
    if (lines && lines.rows > MIN_SKIPPED_ROWS + screenfulRows(terminal)) scrollback.skip(lines);
    else if (lines) parse(terminal, lines.text());
    return this.#state;
  }

  #open(snapshot?: string): State {
    const terminal = createHeadless(this.size);
    if (snapshot) restoreSnapshot(terminal, this.size, snapshot);
    terminal.onData(this.#reply);
    this.#colors.serve(terminal, this.#reply);
    terminal.onTitleChange((text) => {
      const title = text.slice(0, MAX_TITLE_LENGTH).toWellFormed();
      if (title === this.title) return;
      this.recentTitles = [...this.recentTitles, { text: title, at: Date.now() }].slice(-MAX_RECENT_TITLES);
    });
    terminal.parser.registerOscHandler(STATUS_OSC, (report) => {
      if (report === '?') this.#reply(`\x1b]${STATUS_OSC};?\x1b\\`);
      else if (this.reports.apply(report, Date.now())) this.#reportChanges++;
      return true;
    });
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'h' }, (modes) => {
      this.#pasteWasOn ||= modes.includes(BRACKETED_PASTE_MODE);
      return false;
    });
    return { terminal, scrollback: new Scrollback(terminal) };
  }
}
