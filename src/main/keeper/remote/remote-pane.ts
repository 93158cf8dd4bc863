import { setTimeout as sleep } from 'node:timers/promises';
import { isDisconnection, messageOf } from '../../../shared/errors.ts';
import type { Palette, TerminalSize } from '../../../shared/terminal/stream.ts';
import type { Program, ProgramEvents } from '../program.ts';
import type { RemoteFacts, RemotePaneSpec } from '../protocol.ts';
import { HookCourier } from './hook-courier.ts';
import { PaneInput } from './pane-input.ts';
import { PaneOutput, type PanePlace } from './pane-output.ts';
import { Replies } from './replies.ts';
import type { TmuxHost, TmuxLink } from './tmux-host.ts';

/** More than this within a second would queue on the link in front of every other pane's echo. */
const FLOOD_BYTES = 1024 * 1024;
const FLOOD_WINDOW_MS = 1000;
/** A flood is looked at this often, and is over once it adds less than `CALM_BYTES` in that time. */
const FLOOD_POLL_MS = 200;
const CALM_BYTES = 100 * 1024;
const FOREGROUND_DELAY_MS = 30;
const RETRY_MS = 1000;
const MAX_PROBLEM_LENGTH = 1000;
const HERE = /^here (%\d+) (@\d+) ([\w/]+) (\S+) (\d*)$/m;

/** A program in a pane of a host's tmux server. Only the host's own word ends it. */
export class RemotePane implements Program {
  readonly #spec: RemotePaneSpec;
  readonly #host: TmuxHost;
  readonly #events: ProgramEvents;
  readonly #output: PaneOutput;
  readonly #courier: HookCourier;
  readonly #input = new PaneInput(() => this.#events.settle());
  readonly #replies = new Replies((replies) => this.write(Buffer.from(replies)));
  #state: Omit<RemoteFacts, 'inputInDoubt'> = { link: 'connecting', pid: null, problem: null };
  #size: TerminalSize;
  #style = 'default';
  #link: TmuxLink | undefined;
  /** Ids mean nothing on another connection, where the server may be a new one. */
  #place: PanePlace | undefined;
  #rungAt: number | undefined;
  #tending: Promise<void> | undefined;
  #received = { since: 0, bytes: 0 };
  #isPaused = false;
  #hasEnded = false;
  #flood: { logLength?: number } | undefined;
  #foreground: 'launched' | 'job' = 'launched';
  #foregroundTimer: NodeJS.Timeout | undefined;

  constructor(spec: RemotePaneSpec, size: TerminalSize, host: TmuxHost, events: ProgramEvents) {
    this.#spec = spec;
    this.#size = size;
    this.#host = host;
    this.#events = events;
    this.#output = new PaneOutput(spec.script, spec.isNew, events);
    this.#courier = new HookCourier(spec.script, spec.spool);
    host.add(this);
  }

  get remote(): RemoteFacts {
    return { ...this.#state, inputInDoubt: this.#input.isInDoubt };
  }

  get pid(): number {
    return this.#state.pid ?? 0;
  }

  write(data: Buffer): boolean {
    if (!this.#link || !this.#place || this.#state.link !== 'up') return false;
    this.#watchForeground();
    return this.#input.send(this.#link.control, this.#place.pane, data);
  }

  reply(data: string): void {
    if (this.#place && !this.#output.isReplaying) this.#replies.add(data, this.#place.tmuxVersion);
  }

  resize(size: TerminalSize): void {
    this.#size = size;
    this.#output.resized();
    this.#tell((place) => this.#settings(place));
  }

  setPalette({ foreground, background }: Palette): void {
    this.#style = `fg=${foreground},bg=${background}`;
    this.#tell((place) => this.#settings(place));
  }

  /** Holding back the link would stall every pane, so what arrives meanwhile counts towards a flood instead. */
  setPaused(paused: boolean): void {
    this.#isPaused = paused;
  }

  foreground(): 'launched' | 'job' {
    return this.#foreground;
  }

  connect(link: TmuxLink): void {
    this.#link = link;
    this.relocate();
  }

  disconnect(): void {
    this.#link = undefined;
    this.#place = undefined;
    this.#output.breakOff();
    this.#report('down');
  }

  settled(): Promise<void> | undefined {
    return this.#tending;
  }

  isKnownAs(id: string): boolean {
    return id === this.#place?.pane || id === this.#place?.window;
  }

  relocate(): void {
    this.#place = undefined;
    this.#output.breakOff();
    this.ring();
  }

  receive(bytes: Buffer): void {
    const now = performance.now();
    if (now - this.#received.since > FLOOD_WINDOW_MS && !this.#isPaused)
      this.#received = { since: now, bytes: 0 };
    this.#received.bytes += bytes.length;
    if (this.#received.bytes > FLOOD_BYTES && !this.#flood) this.fallBehind();
    this.#output.receive(bytes);
    this.#watchForeground();
  }

  fallBehind(): void {
    this.#flood ??= {};
    this.#tell(({ pane }) => [`refresh-client -A '${pane}:pause'`]);
    this.#output.breakOff();
    this.ring();
  }

  /** A hook event or an exit code waits on the host. Later output waits for it, as it would on this machine. */
  ring(): void {
    this.#rungAt ??= Date.now();
    this.#output.hold();
    this.#tending ??= this.#tend().finally(() => {
      this.#tending = undefined;
      if (this.#rungAt !== undefined && this.#link) this.ring();
    });
  }

  async #tend(): Promise<void> {
    const link = this.#link;
    const rungAt = this.#rungAt ?? Date.now();
    if (!link) return;
    this.#rungAt = undefined;
    try {
      const place = this.#place ?? (await this.#locate(link));
      if (place === 'away') return;
      const exitCode = await this.#courier.collect(link.shell, rungAt);
      if (place === 'gone') {
        await this.#output.finish(link);
        return this.end(exitCode ?? null);
      }
      if (exitCode === undefined && (await this.#isFlooding(link, place))) return this.ring();
      if (exitCode !== undefined || !this.#output.isInStep) {
        this.#received.bytes = 0;
        this.#flood = undefined;
        await this.#output.catchUp(link, place, () => this.#settings(place));
        if (!this.#output.isInStep) return this.ring();
      }
      this.#report('up');
      this.#output.release();
      this.#watchForeground();
      if (exitCode !== undefined) this.end(exitCode);
    } catch (error) {
      if (!isDisconnection(error)) this.#giveUpForNow(messageOf(error));
    }
  }

  async #locate(link: TmuxLink): Promise<PanePlace | 'gone' | 'away'> {
    const answer = `${await link.shell.ask(this.#spec.script, 'locate')}`.trim();
    if (answer === 'gone') return answer;
    const [, pane, window = '', tty = '', tmuxVersion = '', pid] = HERE.exec(answer) ?? [];
    if (!pane) {
      this.#giveUpForNow(answer.replace(/^away /, ''));
      return 'away';
    }
    this.#state.pid = Number(pid) || null;
    this.#place = { pane, window, tty, tmuxVersion };
    return this.#place;
  }

  /** The program runs on at full speed, and its pane shows a few pictures a second. */
  async #isFlooding(link: TmuxLink, place: PanePlace): Promise<boolean> {
    const flood = this.#flood;
    if (!flood) return false;
    const before = flood.logLength;
    flood.logLength = Number(`${await link.shell.ask(this.#spec.script, 'length')}`);
    if (before !== undefined) {
      if (!(flood.logLength - before > CALM_BYTES)) return false;
      await this.#output.preview(link, place);
      this.#report('up');
    }
    await sleep(FLOOD_POLL_MS);
    return true;
  }

  #giveUpForNow(problem: string): void {
    const link = this.#link;
    this.#place = undefined;
    this.#output.breakOff();
    this.#report('down', problem.slice(0, MAX_PROBLEM_LENGTH));
    setTimeout(() => link === this.#link && this.ring(), RETRY_MS);
  }

  end(exitCode: number | null): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#link = undefined;
    this.#place = undefined;
    this.#host.remove(this);
    this.#events.exit(exitCode, null);
  }

  /** tmux answers queries for the two colours from the window's style. */
  #settings({ window }: PanePlace): string[] {
    const { cols, rows } = this.#size;
    return [
      `resize-window -t ${window} -x ${cols} -y ${rows}`,
      `set -w -t ${window} window-style '${this.#style}'`,
    ];
  }

  /** A command that is lost with the link is given again on the next one. */
  #tell(commands: (place: PanePlace) => string[]): void {
    if (this.#place) this.#link?.control.run(commands(this.#place)).catch(() => {});
  }

  #report(link: RemoteFacts['link'], problem: string | null = null): void {
    if (link === this.#state.link && problem === this.#state.problem) return;
    if (link === 'up') this.#input.forgetLoss();
    Object.assign(this.#state, { link, problem });
    this.#events.settle();
  }

  #watchForeground(): void {
    if (!this.#spec.runsJobs) return;
    this.#foregroundTimer ??= setTimeout(async () => {
      const answer = await this.#link?.shell.ask(this.#spec.script, 'foreground').catch(() => undefined);
      this.#foregroundTimer = undefined;
      const [group, foregroundGroup] = `${answer}`.trim().split(/\s+/);
      const foreground = Number(foregroundGroup) > 0 && foregroundGroup !== group ? 'job' : 'launched';
      if (!answer || foreground === this.#foreground) return;
      this.#foreground = foreground;
      this.#events.settle();
    }, FOREGROUND_DELAY_MS);
  }
}
