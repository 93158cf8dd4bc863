import { readFileSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { Palette, TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';
import { unpack } from './archive.ts';
import { Intake } from './intake.ts';
import { logFault } from './log.ts';
import { collectSoon, postponeCollection } from './memory.ts';
import { Mirror } from './mirror.ts';
import type { Program, ProgramEvents } from './program.ts';
import type { TerminalExit, TerminalFacts } from './protocol.ts';
import { Saver } from './saver.ts';
import type { Scheduler } from './scheduler.ts';
import { typedAfter } from './typed.ts';
import { Viewers } from './viewers.ts';

/** Long enough for a program to finish drawing what one key caused. */
const FACTS_SETTLE_MS = 15;
const FACTS_INTERVAL_MS = 100;
/** The wait doubles with each hibernation, so that a program that prints now and then stops paying for it. */
const MIN_IDLE_MS = 2000;
const MAX_IDLE_MS = 120_000;
/** With less scrollback there is too little to free. */
const MIN_HIBERNATING_ROWS = 200;
/** A longer scrollback follows the screen, in a snapshot of its own. */
const MAX_ROWS_WITH_SCREEN = 1000;

export interface TerminalLaunch {
  start(events: ProgramEvents): Program;
  size: TerminalSize;
  folder: string;
  reviveFrom?: string;
}

export interface TerminalOwner {
  scheduler: Scheduler;
  frame(view: number, frame: TerminalFrame): void;
  /** The facts are built only if someone is there to hear them. */
  facts(build: () => TerminalFacts): void;
  exit(exit: TerminalExit): void;
}

/** One program with its mirror, views and files. */
export class KeptTerminal {
  readonly viewers: Viewers;

  readonly #owner: TerminalOwner;
  readonly #program: Program;
  readonly #mirror: Mirror;
  readonly #saver: Saver;
  readonly #intake: Intake;
  #focused = false;
  #ended = false;
  #typed = false;
  #inputs = 0;
  #outputAt = 0;
  #published = { at: Number.NEGATIVE_INFINITY, foreground: 'launched' };
  #factsTimer: NodeJS.Timeout | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #idleMs = MIN_IDLE_MS;

  constructor(launch: TerminalLaunch, palette: Palette, owner: TerminalOwner) {
    this.#owner = owner;
    const decoder = new StringDecoder('utf8');
    this.#program = launch.start({
      output: (bytes) => this.#receive(decoder.write(bytes)),
      settle: () => {
        this.#intake.catchUp();
        this.#publishSoon();
      },
      exit: (exitCode, signal) => {
        this.#receive(decoder.end());
        void this.#end({ exitCode, signal, at: Date.now() });
      },
    });
    this.#program.setPalette?.(palette);
    this.#mirror = new Mirror(launch.size, palette, (reply) =>
      this.#program.reply ? this.#program.reply(reply) : this.#program.write(Buffer.from(reply)),
    );
    this.#intake = new Intake(owner.scheduler, {
      isFocused: () => this.#focused,
      parse: (frame) => this.#parse(frame),
      setPaused: (paused) => this.#program.setPaused(paused),
      setReplacing: (replacing) => this.viewers.setSkipping(replacing),
      linesToReplaceAll: () => this.#mirror.linesToReplaceAll(),
    });
    this.#saver = new Saver(launch.folder, () => {
      // A job may take the terminal a while after the last output, and says nothing when it does.
      if (this.#program.foreground() !== this.#published.foreground) this.#publishSoon();
      return this.#mirror.packGently(this.#intake.isFlooded);
    });
    this.viewers = new Viewers({
      snapshot: (withHistory) => ({ ...this.#mirror.size, data: this.#mirror.snapshot(withHistory) }),
      isFlooded: () => this.#intake.isFlooded,
      send: owner.frame,
    });
    try {
      if (launch.reviveFrom) this.#mirror.revive(unpack(readFileSync(launch.reviveFrom)));
    } catch (error) {
      // Old text that is missing or damaged is no reason to refuse the new program.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') logFault(error);
    }
  }

  get pid(): number {
    return this.#program.pid;
  }

  facts(): TerminalFacts {
    this.#intake.catchUp();
    return this.#currentFacts();
  }

  read(all: boolean): string {
    this.#intake.catchUp();
    return this.#mirror.text(all);
  }

  /** Returns false if the program could not be given the input. */
  input(data: string, binary: boolean): boolean {
    if (!this.#write(Buffer.from(data, binary ? 'latin1' : 'utf8'))) return false;
    if (!binary) this.#typed = typedAfter(this.#typed, data);
    return true;
  }

  writeIf(data: string, revision: number): boolean {
    this.#intake.catchUp();
    this.#publishSoon();
    return revision === this.#revision && this.#write(Buffer.from(data));
  }

  resize(size: TerminalSize): void {
    const { cols, rows } = this.#mirror.size;
    if (this.#ended || (size.cols === cols && size.rows === rows)) return;
    this.#intake.catchUp();
    this.#program.resize(size);
    this.#mirror.resize(size);
    this.viewers.broadcast({ kind: 'resize', ...size });
    this.#changed();
  }

  focus(focused: boolean): void {
    if (focused === this.#focused) return;
    this.#focused = focused;
    if (this.#mirror.wants.focus) this.#program.write(Buffer.from(focused ? '\x1b[I' : '\x1b[O'));
  }

  setPalette(palette: Palette): void {
    this.#program.setPalette?.(palette);
    this.#mirror.setPalette(palette);
  }

  attach(view: number): void {
    this.viewers.attach(view, this.#mirror.history > MAX_ROWS_WITH_SCREEN);
  }

  detach(view: number): void {
    this.viewers.detach(view);
    this.#hibernateWhenIdle();
  }

  /** Saves the last screen, for a keeper that is being ended. */
  abandon(): Promise<void> {
    this.#intake.catchUp();
    return this.#saver.finish(() => this.#mirror.pack());
  }

  #parse(frame: string): void {
    const { reportChanges } = this.#mirror;
    // The view parses while the mirror does.
    this.viewers.broadcast({ kind: 'output', data: frame });
    try {
      this.#mirror.write(frame);
    } catch (error) {
      logFault(error);
    }
    if (this.#mirror.reportChanges !== reportChanges) this.#publish();
    this.#changed();
  }

  get #revision(): number {
    return this.#inputs + this.#mirror.reportChanges;
  }

  #write(bytes: Buffer): boolean {
    this.#inputs++;
    this.#intake.hurry();
    postponeCollection();
    this.#publishSoon();
    return this.#program.write(bytes);
  }

  #receive(text: string): void {
    if (!text) return;
    this.#outputAt = Date.now();
    this.#intake.receive(text);
  }

  #changed(): void {
    this.#saver.changed();
    this.#publishSoon();
    this.#hibernateWhenIdle();
  }

  #currentFacts(): TerminalFacts {
    const mirror = this.#mirror;
    return {
      title: mirror.title,
      titleAt: mirror.recentTitles.at(-1)?.at ?? 0,
      recentTitles: mirror.recentTitles,
      screen: mirror.screen(),
      reports: mirror.reports.list(),
      turnsStarted: mirror.reports.turnsStarted,
      foreground: this.#program.foreground(),
      remote: this.#program.remote,
      typed: this.#typed,
      outputAt: this.#outputAt,
      revision: this.#revision,
    };
  }

  #publishSoon(): void {
    if (this.#factsTimer || this.#ended) return;
    const delay = Math.max(FACTS_SETTLE_MS, this.#published.at + FACTS_INTERVAL_MS - performance.now());
    this.#factsTimer = setTimeout(() => this.#publish(), delay);
  }

  #publish(): void {
    clearTimeout(this.#factsTimer);
    this.#factsTimer = undefined;
    this.#published.at = performance.now();
    this.#owner.facts(() => {
      const facts = this.#currentFacts();
      this.#published.foreground = facts.foreground;
      return facts;
    });
  }

  #hibernateWhenIdle(): void {
    if (this.#ended) return;
    this.#idleTimer?.refresh();
    this.#idleTimer ??= setTimeout(() => {
      this.#idleTimer = undefined;
      if (this.viewers.count > 0 || this.#mirror.liveHistory < MIN_HIBERNATING_ROWS) return;
      this.#mirror.hibernate();
      this.#idleMs = Math.min(this.#idleMs * 2, MAX_IDLE_MS);
      collectSoon();
    }, this.#idleMs);
  }

  async #end(exit: TerminalExit): Promise<void> {
    this.#intake.catchUp();
    this.#ended = true;
    clearTimeout(this.#idleTimer);
    if (this.#factsTimer) this.#publish();
    await this.#saver.finish(() => this.#mirror.pack(), exit);
    try {
      this.viewers.finish();
    } finally {
      this.#owner.exit(exit);
    }
  }
}
