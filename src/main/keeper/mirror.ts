import type { Screen } from '@reins/harness-sdk';
import type { Terminal } from '@xterm/headless';
import { activeBuffer, hiddenModes, historyLength, parse } from '../../shared/terminal/internals.ts';
import { SCROLLBACK_ROWS } from '../../shared/terminal/options.ts';
import { drawHistory, drawScreen, restoreSnapshot } from '../../shared/terminal/snapshot.ts';
import type { Palette, TerminalSize } from '../../shared/terminal/stream.ts';
import { Archive, type Packed, unpack } from './archive.ts';
import { Colors } from './colors.ts';
import type { SavedTerminal, TerminalFacts } from './protocol.ts';
import {
  asScrollback,
  createHeadless,
  historyText,
  readScreen,
  screenText,
  textBelowHistory,
} from './screen.ts';
import { STATUS_OSC, StatusReports } from './status-reports.ts';

export const MAX_TITLE_LENGTH = 512;
const MAX_RECENT_TITLES = 8;
const BRACKETED_PASTE_MODE = 2004;

interface Awake {
  terminal: Terminal;
  archive: Archive;
}

interface Asleep {
  packed: Buffer;
  history: number;
  drawnScreen: string;
  screen: Screen;
  wants: Wants;
}

/** The reports that the program has asked to be sent. */
interface Wants {
  focus: boolean;
  scheme: boolean;
}

/**
 * The true state of one terminal, and the only part that answers its program's queries. It can hibernate
 * as compressed text. Reading leaves it so, and the next change wakes it.
 */
export class Mirror {
  readonly reports = new StatusReports();
  recentTitles: TerminalFacts['recentTitles'] = [];
  size: TerminalSize;

  readonly #colors: Colors;
  readonly #reply: (data: string) => void;
  #state: Awake | Asleep;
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

  get history(): number {
    return 'packed' in this.#state ? this.#state.history : this.liveHistory;
  }

  /** The rows of scrollback that hibernation would free. */
  get liveHistory(): number {
    return 'terminal' in this.#state ? historyLength(this.#state.terminal) : 0;
  }

  get wants(): Wants {
    if ('packed' in this.#state) return this.#state.wants;
    const { terminal } = this.#state;
    return { focus: terminal.modes.sendFocusMode, scheme: hiddenModes(terminal).colorSchemeUpdates };
  }

  /** Nothing if lines do not simply scroll through the whole screen into the scrollback. */
  linesToReplaceAll(): number | undefined {
    const { terminal } = this.#wake();
    const { scrollTop, scrollBottom } = hiddenModes(terminal);
    const scrolls =
      activeBuffer(terminal) === 'normal' && scrollTop === 0 && scrollBottom === terminal.rows - 1;
    // A screenful may be spent on rows that held something before.
    return scrolls ? SCROLLBACK_ROWS + 2 * terminal.rows + 1 : undefined;
  }

  /** `frame` must end between escape sequences. */
  write(frame: string): void {
    parse(this.#wake().terminal, frame);
  }

  resize(size: TerminalSize): void {
    this.#wake().terminal.resize(size.cols, size.rows);
    this.size = size;
  }

  revive(saved: SavedTerminal): void {
    const { terminal } = this.#wake();
    restoreSnapshot(terminal, saved, asScrollback(saved));
    // Rows first: a taller screen must not pull the old text back out of the scrollback.
    terminal.resize(saved.cols, this.size.rows);
    terminal.resize(this.size.cols, this.size.rows);
    const { y } = hiddenModes(terminal);
    parse(terminal, y > 0 ? `\x1b[${y}S\x1b[H` : '');
  }

  setPalette(palette: Palette): void {
    // A hibernating snapshot holds the changed colours that a new palette undoes.
    if (this.#colors.draw()) this.#wake();
    if (this.#colors.setPalette(palette) && this.wants.scheme) this.#reply(this.#colors.schemeReport());
  }

  screen(): Screen {
    return 'packed' in this.#state ? this.#state.screen : readScreen(this.#state.terminal, this.#pasteWasOn);
  }

  text(all: boolean): string {
    if ('packed' in this.#state) return unpack(this.#state.packed)[all ? 'allText' : 'screenText'];
    const { terminal } = this.#state;
    return all
      ? historyText(terminal, 0, this.liveHistory) + textBelowHistory(terminal)
      : screenText(terminal);
  }

  snapshot(withHistory: boolean): string {
    if ('packed' in this.#state)
      return withHistory ? unpack(this.#state.packed).snapshot : this.#state.drawnScreen;
    const { terminal } = this.#state;
    return drawHistory(terminal, 0, withHistory ? this.liveHistory : 0) + this.#drawScreen(terminal);
  }

  /** Spreads the work over turns of the event loop. In a flood it leaves out rows that are about to go. */
  async packGently(flooded: boolean): Promise<Packed> {
    if ('archive' in this.#state && !flooded) await this.#state.archive.prepare();
    return this.#pack(false);
  }

  pack(): Buffer {
    return this.#pack(true).bytes;
  }

  hibernate(): void {
    // A disposed terminal could not finish a pack that is under way, so it is left to the collector.
    this.#state = {
      packed: this.pack(),
      history: this.history,
      drawnScreen: this.snapshot(false),
      screen: this.screen(),
      wants: this.wants,
    };
  }

  #pack(whole: boolean): Packed {
    if ('packed' in this.#state) return { bytes: this.#state.packed, complete: true };
    return this.#state.archive.pack(this.#drawScreen(this.#state.terminal), whole);
  }

  #drawScreen(terminal: Terminal): string {
    return this.#colors.draw() + drawScreen(terminal);
  }

  #wake(): Awake {
    if ('packed' in this.#state) this.#state = this.#open(unpack(this.#state.packed).snapshot);
    return this.#state;
  }

  #open(snapshot?: string): Awake {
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
    return { terminal, archive: new Archive(terminal) };
  }
}
