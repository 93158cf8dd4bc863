import type { InputAdapter } from '@reins/harness-sdk';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Delivery } from '../../shared/model.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import type { Session } from '../sessions/session.ts';
import { describeFault } from '../status/observer.ts';
import type { QueuedInput } from '../store/records.ts';
import type { Log } from '../system/log.ts';
import { Submission } from './submission.ts';

const MAX_QUEUED = 50;
const MAX_UNCONFIRMED = 5;
/** A sender waits this long for a session that is still starting, before it is told "queued". */
const START_WAIT_MS = 30_000;
/** The screen lags the state a little, so a sender is not told "queued" for that. */
const SETTLE_WAIT_MS = 1000;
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
    this.#adapter = guarded(adapter, session.label);
    this.#log = log;
    // An earlier host died while typing this. It may have arrived, so it is never typed again.
    for (const item of this.#queue) if (item.typing) this.#dequeue(item, false);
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

  #dequeue(item: QueuedInput, delivered: boolean): void {
    if (!this.#queue.includes(item)) return;
    const { launch } = this.#session.record;
    launch.queue = launch.queue.filter((queued) => queued !== item);
    if (!delivered) launch.unconfirmed = [...launch.unconfirmed, item.text].slice(-MAX_UNCONFIRMED);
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
    if (view.state === 'disconnected') return `${label} is disconnected.`;
    if (view.state === 'needs-you') return `${label} is waiting for your answer.`;
    if (isPrompt && view.state !== 'idle' && view.state !== 'error') return `${label} is ${view.state}.`;
    if (!this.#adapter.isComposerEmpty(facts)) return 'Its input box is not empty.';
    const needsPaste = isPrompt || hasLongLine(text);
    return needsPaste && facts.screen.bracketedPaste !== 'on'
      ? `${label} is not taking pasted text.`
      : undefined;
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
      this.#dequeue(item, outcome.outcome === 'delivered');
    }
    session.refresh();
  }

  async #type(item: QueuedInput): Promise<Delivery | undefined> {
    const { facts, keeper } = this.#session;
    if (!facts || !keeper) return undefined;
    const outcome = await new Submission(this.#session, keeper, facts, this.#adapter, item).run();
    if (!outcome) this.#stale = facts;
    return outcome;
  }
}

/** An adapter that throws fails the delivery at hand, under its own name. */
function guarded(adapter: InputAdapter, label: string): InputAdapter {
  const guard = <Result>(run: () => Result): Result => {
    try {
      return run();
    } catch (error) {
      throw new ReinsError('refused', describeFault('input', label, error));
    }
  };
  return {
    ...adapter,
    isComposerEmpty: (surface) => guard(() => adapter.isComposerEmpty(surface)),
    literal: (text) => guard(() => adapter.literal?.(text) ?? text),
  };
}

function hasLongLine(text: string): boolean {
  return text.split('\n').some((line) => Buffer.byteLength(line) > MAX_PLAIN_LINE_BYTES);
}
