import { randomBytes } from 'node:crypto';
import type { ProgramEvents } from '../program.ts';
import { captureAll, captureScreen, drawScreenOnly, RESET, redraw } from './redraw.ts';
import type { SideShell } from './side-shell.ts';
import type { TmuxLink } from './tmux-host.ts';

/** A longer gap is cheaper to redraw than to send and parse. */
const MAX_REPLAY_BYTES = 2 * 1024 * 1024;
const MARK_LENGTH = 24;
/** This and the next three control characters are ignored by terminals, even inside a sequence. */
const FIRST_MARK_CODE = 0x1c;
const UNKNOWN = -1;

const newMark = () => Buffer.from(randomBytes(MARK_LENGTH).map((byte) => FIRST_MARK_CODE + (byte % 4)));

export interface PanePlace {
  pane: string;
  window: string;
  tty: string;
  tmuxVersion: string;
}

/**
 * Gives the mirror each byte of a pane's output once, in order, across any break. tmux's live stream has no
 * offsets and the host's log lags, so a mark written to the terminal, which shows in both, joins them.
 */
export class PaneOutput {
  /** The mirror is parsing old output, whose queries nobody waits on any more. */
  isReplaying = false;
  readonly #script: string;
  readonly #events: ProgramEvents;
  /** How much of the log the mirror has had. */
  #offset: number;
  #isInStep = false;
  #breaks = 0;
  #held: Buffer[] | undefined;
  /** Output from before a resize would be parsed at the wrong size. */
  #wasResized = false;
  #isFirst: boolean;

  constructor(script: string, isNew: boolean, events: ProgramEvents) {
    this.#script = script;
    this.#events = events;
    this.#offset = isNew ? 0 : UNKNOWN;
    this.#isFirst = isNew;
  }

  get isInStep(): boolean {
    return this.#isInStep;
  }

  receive(bytes: Buffer): void {
    if (this.#held) this.#held.push(bytes);
    else if (this.#isInStep) {
      if (this.#offset !== UNKNOWN) this.#offset += bytes.length;
      this.#events.output(bytes);
    }
  }

  hold(): void {
    if (this.#isInStep) this.#held ??= [];
  }

  release(): void {
    const held = this.#held;
    this.#held = undefined;
    if (held?.length) this.receive(Buffer.concat(held));
  }

  /** The live stream has a gap from here on. */
  breakOff(): void {
    this.#isInStep = false;
    this.#held = undefined;
    this.#breaks++;
  }

  resized(): void {
    this.#wasResized ||= !this.#isInStep;
  }

  /** `prepare` are the commands that must have run before a capture. It fails quietly if the stream breaks again. */
  async catchUp(
    { control, shell }: TmuxLink,
    { pane, tty }: PanePlace,
    prepare: () => string[],
  ): Promise<void> {
    this.breakOff();
    const breaks = this.#breaks;
    const held: Buffer[] = [];
    this.#held = held;
    await control.run([`refresh-client -A '${pane}:continue'`]);
    const mark = newMark();
    const { from, bytes } = await this.#readLog(shell, tty, mark.toString());
    const gap = bytes.indexOf(mark);
    const isExact = from === this.#offset && gap >= 0 && (gap === 0 || this.#isFirst || !this.#wasResized);

    // The mark is in the log, so it is in the stream before the answer to any later command.
    let captured = 0;
    const commands = prepare();
    const answers = await control.run([...commands, ...(isExact ? [] : captureAll(pane))], () => {
      captured = held.reduce((sum, { length }) => sum + length, 0);
    });
    const modes = isExact ? '' : `${await shell.ask(this.#script, 'modes')}`;
    const live = Buffer.concat(held);
    const markAt = live.indexOf(mark);
    if (breaks !== this.#breaks || (isExact && markAt < 0)) return;

    if (!isExact) this.#replay(redraw(answers.slice(commands.length), modes));
    else if (this.#isFirst) this.#events.output(bytes.subarray(0, gap));
    else this.#replay(bytes.subarray(0, gap));
    const next = isExact ? markAt + mark.length : captured;
    this.#offset = gap < 0 || markAt < 0 ? UNKNOWN : from + gap + next - markAt;
    this.#isInStep = true;
    this.#isFirst = false;
    this.#wasResized = false;
    this.#held = [live.subarray(next)];
  }

  /** Shows how a flood is getting on, without reading it. */
  async preview({ control }: TmuxLink, { pane }: PanePlace): Promise<void> {
    const [rows = []] = await control.run([captureScreen(pane)]);
    this.#offset = UNKNOWN;
    this.#replay(Buffer.from(drawScreenOnly(rows)));
  }

  /** For a pane that is no more. Its log may have outlived it. */
  async finish({ shell }: TmuxLink): Promise<void> {
    this.breakOff();
    const { from, bytes } = await this.#readLog(shell);
    if (bytes.length > 0)
      this.#replay(from === this.#offset ? bytes : Buffer.concat([Buffer.from(RESET), bytes]));
  }

  async #readLog(shell: SideShell, ...marking: string[]): Promise<{ from: number; bytes: Buffer }> {
    const answer = await shell.ask(this.#script, 'replay', this.#offset, MAX_REPLAY_BYTES, ...marking);
    return { from: Number(`${answer[0]}`), bytes: answer[1] ?? Buffer.alloc(0) };
  }

  #replay(bytes: Buffer): void {
    this.isReplaying = true;
    this.#events.output(bytes);
    this.#events.settle();
    this.isReplaying = false;
  }
}
