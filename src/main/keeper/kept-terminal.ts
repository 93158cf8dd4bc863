import { readFileSync } from 'node:fs';
import { ReinsError } from '../../shared/errors.ts';
import type { Palette, TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';
import { allowedSize } from '../../shared/terminal-limits.ts';
import { unpack } from './blocks.ts';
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
/** Less tidying than this frees too little to be worth a collection. */
const MIN_COLLECTED_STEPS = 20;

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

/** A wild size would take the memory of every terminal with it. */
function checkSize({ cols, rows }: TerminalSize): void {
  const allowed = allowedSize(cols, rows);
  if (allowed.cols !== cols || allowed.rows !== rows)
    throw new ReinsError('invalid', `No terminal is ${cols} by ${rows}.`);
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
  #tidySteps = 0;
  #outputAt = 0;
  #published = { at: Number.NEGATIVE_INFINITY, foreground: 'launched' };
  #factsTimer: NodeJS.Timeout | undefined;

  constructor(launch: TerminalLaunch, palette: Palette, owner: TerminalOwner) {
    checkSize(launch.size);
    this.#owner = owner;
    this.#program = launch.start({
      output: (bytes) => {
        this.#outputAt = Date.now();
        this.#intake.receive(bytes);
      },
      settle: () => {
        this.#intake.catchUp();
        this.#publishSoon();
      },
      exit: (exitCode, signal) => void this.#end({ exitCode, signal, at: Date.now() }),
    });
    this.#program.setPalette?.(palette);
    this.#mirror = new Mirror(launch.size, palette, (reply) =>
      this.#program.reply ? this.#program.reply(reply) : this.#program.write(Buffer.from(reply)),
    );
    this.#intake = new Intake(owner.scheduler, {
      isFocused: () => this.#focused,
      parse: (frame) => this.#parse(frame),
      setPaused: (paused) => this.#program.setPaused(paused),
      floodEnded: () => {
        this.viewers.catchUp();
        this.#publishSoon();
      },
    });
    this.#saver = new Saver(launch.folder, () => {
      // A job may take the terminal a while after the last output, and says nothing when it does.
      if (this.#program.foreground() !== this.#published.foreground) this.#publishSoon();
      return this.#mirror.pack(false);
    });
    this.viewers = new Viewers({
      snapshot: (withScrollback) => ({
        ...this.#mirror.size,
        data: this.#mirror.snapshot(withScrollback),
        partial: !withScrollback && this.#mirror.hasScrollback,
      }),
      isFlooded: () => this.#intake.isFlooded,
      isTidy: () => this.#mirror.isTidy,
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
    this.#owner.scheduler.typed();
    if (!binary) this.#typed = typedAfter(this.#typed, data);
    return true;
  }

  writeIf(data: string, revision: number): boolean {
    this.#intake.catchUp();
    this.#publishSoon();
    return revision === this.#revision && this.#write(Buffer.from(data));
  }

  resize(size: TerminalSize): void {
    checkSize(size);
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
    if (this.#mirror.wantsFocusReports) this.#program.write(Buffer.from(focused ? '\x1b[I' : '\x1b[O'));
  }

  setPalette(palette: Palette): void {
    this.#program.setPalette?.(palette);
    this.#mirror.setPalette(palette);
  }

  close(): void {
    this.#program.close?.();
  }

  /** Saves the last screen, for a keeper that is being ended. */
  abandon(): Promise<void> {
    this.#intake.catchUp();
    return this.#saver.finish(() => this.#mirror.pack(true).bytes);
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
    if (this.#mirror.reportChanges !== reportChanges && !this.#intake.isFlooded) this.#publish();
    this.#changed();
  }

  get #revision(): number {
    return this.#inputs + this.#mirror.reportChanges;
  }

  #write(bytes: Buffer): boolean {
    this.#inputs++;
    postponeCollection();
    this.#publishSoon();
    return this.#program.write(bytes);
  }

  #changed(): void {
    this.#saver.changed();
    this.#publishSoon();
    this.viewers.catchUp();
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
    this.#owner.scheduler.addChore(this.#tidy);
    this.#owner.facts(() => {
      const facts = this.#currentFacts();
      this.#published.foreground = facts.foreground;
      return facts;
    });
  }

  /** One step of compressing the scrollback. A flood would undo the work. */
  readonly #tidy = (): boolean => {
    if (this.#ended || this.#intake.isFlooded) return false;
    this.#tidySteps++;
    if (this.#mirror.tidy()) return true;
    this.viewers.complete();
    if (this.#tidySteps >= MIN_COLLECTED_STEPS) collectSoon();
    this.#tidySteps = 0;
    return false;
  };

  async #end(exit: TerminalExit): Promise<void> {
    this.#intake.end();
    this.#ended = true;
    if (this.#factsTimer) this.#publish();
    await this.#saver.finish(() => this.#mirror.pack(true).bytes, exit);
    try {
      this.viewers.finish();
    } finally {
      this.#owner.exit(exit);
    }
  }
}
