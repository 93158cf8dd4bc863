import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { InputAdapter } from '@reins/harness-sdk';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Delivery } from '../../shared/model.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import type { Session } from '../sessions/session.ts';
import { leaveCommandsOf, mayLeave } from '../status/leave-watch.ts';
import { describeFault } from '../status/observer.ts';
import type { QueuedInput } from '../store/records.ts';
import type { Log } from '../system/log.ts';
import { ENTER, keystrokes } from './keystrokes.ts';

const MAX_QUEUED = 50;
/** A sender waits this long for a session that is still starting, before it is told "queued". */
const START_WAIT_MS = 30_000;
/** The screen lags the state a little, so a sender is not told "queued" for that. */
const SETTLE_WAIT_MS = 1000;
const CONFIRM_LIMIT_MS = 15_000;
const ECHO_WAIT_MS = 1000;
/** A terminal with no line editor on it cuts longer lines. */
const MAX_PLAIN_LINE_BYTES = process.platform === 'linux' ? 4095 : 1023;

/** The only way for automated text to reach a session: one at a time, never into a dialog or a draft. */
export class InputQueue {
  readonly #session: Session;
  readonly #adapter: InputAdapter;
  readonly #log: Log;
  readonly #outcomes = new WeakMap<QueuedInput, Delivery>();
  #busy = false;
  /** The facts on which a write was refused. Only newer ones are worth another try. */
  #stale: TerminalFacts | undefined;

  constructor(session: Session, adapter: InputAdapter, log: Log) {
    this.#session = session;
    this.#adapter = adapter;
    this.#log = log;
    // An earlier host died while typing this. It may have arrived, so it is never typed again.
    session.record.launch.queue = this.#queue.filter(({ typing }) => !typing);
    session.updated.on(() => void this.#pump());
  }

  async send(text: string, asTyped: boolean): Promise<Delivery> {
    const session = this.#session;
    this.#check(text);
    const item = { text, asTyped, typing: false };
    session.change(() => this.#queue.push(item));

    const gone = () => !this.#queue.includes(item);
    await session.updated.until(() => session.view.state !== 'starting', START_WAIT_MS);
    while (!gone()) {
      // While the queue is typing, this item may be next. Once it stands still, the sender is told.
      await session.updated.until(() => gone() || !this.#busy);
      if (!(await session.updated.until(() => gone() || this.#busy, SETTLE_WAIT_MS))) break;
    }
    if (!gone()) return { outcome: 'queued', reason: this.#obstacle(item) ?? 'Earlier prompts are waiting.' };
    return this.#outcomes.get(item) ?? { outcome: 'unconfirmed', reason: `${session.label} ended first.` };
  }

  get #queue(): QueuedInput[] {
    return this.#session.record.launch.queue;
  }

  #check(text: string): void {
    const { isLive, view, facts } = this.#session;
    if (!isLive) throw new ReinsError('refused', `"${view.title}" has ended. Resume it first.`);
    if (this.#adapter.kind === 'prompt' && text.trim() === '')
      throw new ReinsError('invalid', 'The prompt is empty.');
    if (this.#queue.length >= MAX_QUEUED)
      throw new ReinsError('refused', `${MAX_QUEUED} prompts are queued already.`);
    if (view.state !== 'starting' && facts?.screen.bracketedPaste === 'never' && hasLongLine(text)) {
      throw new ReinsError(
        'refused',
        `This terminal would cut a line of more than ${MAX_PLAIN_LINE_BYTES} bytes.`,
      );
    }
  }

  /** Why the item cannot be typed now, if it cannot. */
  #obstacle({ text }: QueuedInput): string | undefined {
    const { view, facts, keeper, label, record } = this.#session;
    const isPrompt = this.#adapter.kind === 'prompt';
    if (!facts || !keeper || record.launch.phase !== 'running' || view.state === 'starting') {
      return `${label} is not ready.`;
    }
    if (view.state === 'needs-you') return `${label} is waiting for your answer.`;
    if (isPrompt && view.state !== 'idle' && view.state !== 'error') return `${label} is ${view.state}.`;
    if (!this.#isComposerEmpty(facts)) return 'Its input box is not empty.';
    const needsPaste = isPrompt || hasLongLine(text);
    return needsPaste && facts.screen.bracketedPaste !== 'on'
      ? `${label} is not taking pasted text.`
      : undefined;
  }

  #isComposerEmpty(facts: TerminalFacts): boolean {
    return this.#guard(() => this.#adapter.isComposerEmpty(facts));
  }

  /** An adapter that throws fails the delivery at hand, under its own name. */
  #guard<Result>(run: () => Result): Result {
    try {
      return run();
    } catch (error) {
      throw new ReinsError('refused', describeFault('input', this.#session.label, error));
    }
  }

  async #pump(): Promise<void> {
    const session = this.#session;
    const [item] = this.#queue;
    if (!item || this.#busy || session.facts === this.#stale) return;
    let outcome: Delivery | undefined;
    try {
      if (this.#obstacle(item) !== undefined) return;
      this.#busy = true;
      outcome = await this.#type(item);
    } catch (error) {
      this.#log(`Typing into session ${session.id}`, error);
      outcome = { outcome: 'unconfirmed', reason: messageOf(error) };
    }
    this.#busy = false;
    item.typing = false;
    if (outcome) {
      this.#outcomes.set(item, outcome);
      session.record.launch.queue = this.#queue.filter((queued) => queued !== item);
    }
    session.refresh();
  }

  /** Returns nothing if the terminal had moved on, in which case nothing was written. */
  async #type(item: QueuedInput): Promise<Delivery | undefined> {
    const session = this.#session;
    const { facts, keeper, turns, view, harness } = session;
    if (!facts || !keeper) return undefined;
    const { launch } = session.record;
    const { prompts } = launch.hooks;
    const canMissTurn = !launch.hasHooks && view.state === 'idle' && view.evidence === 'screen';
    const { enterAfterMs, literal } = this.#adapter;
    const isPaste = facts.screen.bracketedPaste === 'on';
    const keys = this.#guard(() => keystrokes(item.text, item.asTyped ? undefined : literal, isPaste));
    const write = (data: string, revision: number) =>
      keeper.rpc.call('writeIf', { id: launch.id, data, revision });
    session.change(() => {
      item.typing = true;
      // The command may never show in the input box.
      if (item.asTyped && harness && mayLeave(leaveCommandsOf(harness), item.text))
        session.record.conversation.unwatched = true;
    });
    if (!(await write(enterAfterMs === undefined ? keys : keys.slice(0, -ENTER.length), facts.revision))) {
      this.#stale = facts;
      return undefined;
    }

    let written = facts;
    const after = async (holds: (now: TerminalFacts) => boolean, limitMs: number) => {
      // The test runs inside the session's event, where a throw would reach every other listener.
      let fault: unknown;
      const held = await session.updated.until(() => {
        const now = session.facts;
        try {
          return !now || (now.revision > written.revision && holds(now));
        } catch (error) {
          fault = error;
          return true;
        }
      }, limitMs);
      if (fault) throw fault;
      return held;
    };
    if (enterAfterMs !== undefined) {
      const isDrawn = await after((now) => !this.#isComposerEmpty(now), CONFIRM_LIMIT_MS);
      await sleep(enterAfterMs);
      written = session.facts ?? facts;
      // Enter would answer a dialog that has opened since, or submit what the user has added to the text.
      const isSafe = isDrawn && session.isLive && session.view.state !== 'needs-you';
      if (!isSafe || !(await write(ENTER, facts.revision + 1))) {
        return {
          outcome: 'unconfirmed',
          reason: `The text was typed but not submitted, as ${session.label} was no longer waiting for it.`,
        };
      }
    }
    const redrawn = (now: TerminalFacts) => now.outputAt > written.outputAt && !isAtCursor(now, item.text);

    // A terminal has no input box to hold a line back, so writing it is submitting it. Waiting for the echo
    // only lets the state catch up.
    if (this.#adapter.kind === 'line') {
      await after(redrawn, ECHO_WAIT_MS);
      return { outcome: 'delivered' };
    }
    // A command of the CLI's own starts no turn. It only leaves the input box.
    // Where a short turn leaves no trace, a changed screen with an empty input box is all the proof there is.
    const emptied = (now: TerminalFacts) =>
      redrawn(now) &&
      !isDeepStrictEqual(now.screen.lines, written.screen.lines) &&
      this.#isComposerEmpty(now);
    const taken = (now: TerminalFacts) =>
      session.turns > turns || (item.asTyped ? redrawn(now) : canMissTurn && emptied(now));
    const confirmed = await after(taken, CONFIRM_LIMIT_MS);
    if ((confirmed && (session.isLive || item.asTyped)) || launch.hooks.prompts > prompts) {
      if (!item.asTyped && canMissTurn) session.record.conversation.saved = true;
      return { outcome: 'delivered' };
    }
    return {
      outcome: 'unconfirmed',
      reason: `The text was typed, but ${session.label} did not start a turn.`,
    };
  }
}

function hasLongLine(text: string): boolean {
  return text.split('\n').some((line) => Buffer.byteLength(line) > MAX_PLAIN_LINE_BYTES);
}

/** Whether the cursor still sits right after the text, so that Enter has not been acted on. */
function isAtCursor({ screen }: TerminalFacts, text: string): boolean {
  const before = (screen.lines[screen.cursor.y] ?? '').slice(0, screen.cursor.x).trim();
  const end = text.trimEnd().split('\n').at(-1) ?? '';
  return before !== '' && end !== '' && (before.endsWith(end) || end.endsWith(before));
}
