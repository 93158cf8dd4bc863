import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { InputAdapter } from '@reins/harness-sdk';
import type { Delivery } from '../../shared/model.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import type { Keeper } from '../keepers/keeper-pool.ts';
import type { Session } from '../sessions/session.ts';
import { leaveCommandsOf, mayLeave } from '../status/leave-watch.ts';
import { ENTER, keystrokes } from './keystrokes.ts';

const CONFIRM_LIMIT_MS = 15_000;
const ECHO_WAIT_MS = 1000;
/** A busy CLI can take even a late Enter as a new line. */
const MAX_ENTERS = 3;
/** How long text may stay in the input box, after Enter was acted on, before it counts as not submitted. */
const STUCK_AFTER_MS = 1500;

type QueuedInput = { text: string; asTyped: boolean };

/** One attempt to type a text into a session and see it taken. */
export class Submission {
  readonly #session: Session;
  readonly #keeper: Keeper;
  readonly #adapter: InputAdapter;
  readonly #item: QueuedInput;
  readonly #launchId: string;
  readonly #turns: number;
  /** A turn may begin and end between two looks at the screen, and leave no other trace. */
  readonly #canMissTurn: boolean;
  /** What the terminal showed at the last write. */
  #written: TerminalFacts;
  /** The terminal's revision, as long as nothing but this has touched it. */
  #revision: number;

  constructor(
    session: Session,
    keeper: Keeper,
    facts: TerminalFacts,
    adapter: InputAdapter,
    item: QueuedInput,
  ) {
    const { view, record } = session;
    this.#session = session;
    this.#keeper = keeper;
    this.#adapter = adapter;
    this.#item = item;
    this.#launchId = record.launch.id;
    this.#turns = session.turns;
    this.#canMissTurn = !record.launch.hasHooks && view.state === 'idle' && view.evidence === 'screen';
    this.#written = facts;
    this.#revision = facts.revision;
  }

  /** Returns nothing if the terminal had moved on, in which case nothing was written. */
  async run(): Promise<Delivery | undefined> {
    const session = this.#session;
    const { text, asTyped } = this.#item;
    const { kind, literal, enterAfterMs } = this.#adapter;
    const { hooks } = session.record.launch;
    const { prompts } = hooks;
    if (asTyped) session.touched.emit();
    const keys = keystrokes(
      text,
      asTyped ? undefined : literal,
      this.#written.screen.bracketedPaste === 'on',
    );
    // The command may never show in the input box.
    if (asTyped && session.harness && mayLeave(leaveCommandsOf(session.harness), text))
      session.change(() => {
        session.record.conversation.unwatched = true;
      });
    if (!(await this.#write(enterAfterMs === undefined ? keys : keys.slice(0, -ENTER.length))))
      return undefined;
    if (enterAfterMs !== undefined && !(await this.#enter(enterAfterMs))) {
      return {
        outcome: 'unconfirmed',
        reason: `The text was typed but not submitted, as ${session.label} was no longer waiting for it.`,
      };
    }

    // A terminal has no input box to hold a line back, so writing it is submitting it. Waiting for the echo
    // only lets the state catch up.
    if (kind === 'line') {
      await this.#until((now) => this.#isRedrawn(now), ECHO_WAIT_MS);
      // A link that has stalled takes a write all the same.
      await this.#until(({ remote }) => !remote?.inputInDoubt || remote.link !== 'up', CONFIRM_LIMIT_MS);
      if (!session.isLive || (session.facts && !session.facts.remote?.inputInDoubt))
        return { outcome: 'delivered' };
      return { outcome: 'unconfirmed', reason: 'The line was sent, but the host did not confirm it.' };
    }
    const confirmed = await this.#until((now) => this.#isTaken(now), CONFIRM_LIMIT_MS);
    if ((confirmed && (session.facts || (asTyped && !session.isLive))) || hooks.prompts > prompts) {
      if (!asTyped && this.#canMissTurn) session.record.conversation.saved = true;
      return { outcome: 'delivered' };
    }
    return {
      outcome: 'unconfirmed',
      reason: `The text was typed, but ${session.label} did not start a turn.`,
    };
  }

  /** Submits the pasted text once it is drawn. Returns whether it was safe to. */
  async #enter(pauseMs: number): Promise<boolean> {
    const session = this.#session;
    const holdsText = (now: TerminalFacts) => !this.#adapter.isComposerEmpty(now);
    // Enter would answer a dialog that has opened since. The revision shows what the user has typed.
    const press = async () => session.takesPrompts && (await this.#write(ENTER));
    if (!(await this.#until(holdsText, CONFIRM_LIMIT_MS))) return false;
    await sleep(pauseMs);
    if (!(await press())) return false;

    const hasLeft = (now: TerminalFacts) =>
      session.turns > this.#turns || session.view.state === 'needs-you' || !holdsText(now);
    for (let presses = 1; presses < MAX_ENTERS; presses++) {
      const acted = await this.#until((now) => hasLeft(now) || this.#isChanged(now), CONFIRM_LIMIT_MS);
      if (!acted || (await this.#until(hasLeft, STUCK_AFTER_MS))) break;
      if (!session.facts || !isOnNewLine(session.facts) || !(await press())) break;
    }
    return true;
  }

  async #write(data: string): Promise<boolean> {
    const seen = this.#session.facts;
    const request = { id: this.#launchId, data, revision: this.#revision };
    if (!seen || !(await this.#keeper.rpc.call('writeIf', request))) return false;
    this.#written = seen;
    this.#revision++;
    return true;
  }

  #isTaken(now: TerminalFacts): boolean {
    if (this.#session.turns > this.#turns) return true;
    if (!this.#isRedrawn(now)) return false;
    // A command of the CLI's own starts no turn. It only leaves the input box.
    return (
      this.#item.asTyped || (this.#canMissTurn && this.#isChanged(now) && this.#adapter.isComposerEmpty(now))
    );
  }

  #isRedrawn(now: TerminalFacts): boolean {
    return now.outputAt > this.#written.outputAt && !isAtCursor(now, this.#item.text);
  }

  #isChanged({ screen }: TerminalFacts): boolean {
    return !isDeepStrictEqual(screen.lines, this.#written.screen.lines);
  }

  /** Waits for facts from after the last write that pass a test, or for the session's end. */
  async #until(holds: (now: TerminalFacts) => boolean, limitMs: number): Promise<boolean> {
    // The test runs inside the session's event, where a throw would reach every other listener.
    let fault: unknown;
    const held = await this.#session.updated.until(() => {
      const now = this.#session.facts;
      try {
        return !now || (now.revision >= this.#revision && holds(now));
      } catch (error) {
        fault = error;
        return true;
      }
    }, limitMs);
    if (fault) throw fault;
    return held;
  }
}

/** Tells a line added to the input box from a menu that the screen adapter does not know. */
function isOnNewLine({ screen: { lines, cursor } }: TerminalFacts): boolean {
  return cursor.x > 0 && lines[cursor.y]?.trim() === '';
}

/** Whether the cursor still sits right after the text, so that Enter has not been acted on. */
function isAtCursor({ screen }: TerminalFacts, text: string): boolean {
  const before = (screen.lines[screen.cursor.y] ?? '').slice(0, screen.cursor.x).trim();
  const end = text.trimEnd().split('\n').at(-1) ?? '';
  return before !== '' && end !== '' && (before.endsWith(end) || end.endsWith(before));
}
