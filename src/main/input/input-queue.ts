import type { InputAdapter } from '@reins/harness-sdk';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Delivery } from '../../shared/model.ts';
import type { HistoryReader } from '../history/index.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type Prompt, promptIntent, standingOf } from '../ledger/prompts.ts';
import type { Session } from '../sessions/session.ts';
import { describeFault } from '../status/observer.ts';
import type { Log } from '../system/log.ts';
import { reconcile } from './evidence.ts';
import { Submission } from './submission.ts';

const MAX_QUEUED = 50;
/** A sender waits this long for a session that is still starting, before it is told "queued". */
const START_WAIT_MS = 30_000;
/** The screen lags the state a little, so a sender is not told "queued" for that. */
const SETTLE_WAIT_MS = 1000;
/** A terminal with no line editor on it cuts longer lines. */
const maxPlainLineBytes = ({ machine }: Session) => (machine.platform === 'linux' ? 4095 : 1023);

export interface QueueParts {
  history: HistoryReader;
  ledger: Ledger;
  log: Log;
  /** A prompt is typed only after whatever this gives. */
  beforeTurn(session: Session, prompt: string): Promise<void> | undefined;
}

export interface SendOptions {
  asTyped?: boolean;
  /** Given again in the same session, it stands for the first prompt, whatever has become of that. */
  key?: string | undefined;
  /** An ended session takes it too, and it is typed after the resume. */
  whenResumed?: boolean;
  origin?: Prompt['detail']['origin'];
}

/** Gives the reason if a queued prompt, whose turn has come, must no longer be typed. */
export type Veto = (session: Session, prompt: Prompt) => string | undefined;

/** The only way for automated text to reach a session: one at a time, never into a dialog or a draft. */
export class InputQueue {
  readonly #session: Session;
  readonly #adapter: InputAdapter;
  readonly #parts: QueueParts;
  readonly #vetoes: readonly Veto[];
  #busy = false;
  /** The facts on which a write was refused or failed. Only newer ones are worth another try. */
  #stale: TerminalFacts | undefined;

  constructor(session: Session, adapter: InputAdapter, parts: QueueParts, vetoes: readonly Veto[]) {
    this.#vetoes = vetoes;
    this.#session = session;
    this.#adapter = guarded(adapter, session.label);
    this.#parts = parts;
    session.updated.on(() => void this.#pump());
    queueMicrotask(() => void this.#pump());
  }

  add(text: string, { asTyped = false, key: name, whenResumed, origin }: SendOptions): Prompt {
    const { ledger } = this.#parts;
    const { id, isLive, view, prompts, nextLaunch } = this.#session;
    const key = name === undefined ? undefined : { name, scope: id, input: { text, asTyped } };
    const known = key && ledger.withKey('prompt', key);
    if (known) return known;
    if (!isLive && !whenResumed)
      throw new ReinsError('refused', `"${view.title}" has ended. Resume it first.`);
    this.requireTypable(text);
    if (prompts.length >= MAX_QUEUED)
      throw new ReinsError('refused', `${MAX_QUEUED} prompts are queued or unconfirmed already.`);
    const intent = { ...promptIntent(id, { text, asTyped, origin, launch: nextLaunch }), key };
    return ledger.intend([intent])[0] as Prompt;
  }

  async outcomeOf(prompt: Prompt): Promise<Delivery> {
    const session = this.#session;
    const standing = () => standingOf(prompt, session.record.launch);
    const gone = () => standing() === null || standing() === 'held';
    await session.updated.until(() => gone() || session.view.state !== 'starting', START_WAIT_MS);
    while (!gone()) {
      // While the queue is typing, this prompt may be next. Once it stands still, the sender is told.
      await session.updated.until(() => gone() || !this.#busy);
      if (!(await session.updated.until(() => gone() || this.#busy, SETTLE_WAIT_MS))) break;
    }
    const { state, note } = prompt;
    if (state === 'done') return { outcome: 'delivered' };
    if (state === 'unconfirmed' || state === 'withdrawn') return { outcome: state, reason: note ?? '' };
    if (standing() === 'held')
      return { outcome: 'held', reason: `${session.label} ended first. The prompt is still in its queue.` };
    return { outcome: 'queued', reason: this.obstacle() ?? 'Earlier prompts are waiting.' };
  }

  requireTypable(text: string): void {
    const { view, facts } = this.#session;
    if (this.#adapter.kind === 'prompt' && text.trim() === '')
      throw new ReinsError('invalid', 'The prompt is empty.');
    if (
      view.state !== 'starting' &&
      facts?.screen.bracketedPaste === 'never' &&
      hasLongLine(this.#session, text)
    ) {
      throw new ReinsError(
        'refused',
        `This terminal would cut a line of more than ${maxPlainLineBytes(this.#session)} bytes.`,
      );
    }
  }

  /** Why the next prompt cannot be typed now, if it cannot. */
  obstacle(): string | undefined {
    const { view, facts, keeper, label, record, isLive, activity, takesPrompts } = this.#session;
    if (!isLive) return `${label} has ended.`;
    const isPrompt = this.#adapter.kind === 'prompt';
    if (!facts || !keeper || record.launch.phase !== 'running' || view.state === 'starting') {
      return `${label} is not ready.`;
    }
    if (view.state === 'disconnected') return `${label} is disconnected.`;
    if (activity === 'needs-you') return `${label} is waiting for your answer.`;
    if (isPrompt && !takesPrompts)
      return activity === 'limited'
        ? `${label} waits for its usage limit to reset.`
        : `${label} is ${activity}.`;
    if (!this.#adapter.isComposerEmpty(facts)) return 'Its input box is not empty.';
    const needsPaste = isPrompt || hasLongLine(this.#session, this.#next?.detail.text ?? '');
    return needsPaste && facts.screen.bracketedPaste !== 'on'
      ? `${label} is not taking pasted text.`
      : undefined;
  }

  /** One that is marked as typing while this queue is not was left so by an earlier host, and comes first. */
  get #next(): Prompt | undefined {
    const { prompts, record } = this.#session;
    const first = (standing: string) => prompts.find((each) => standingOf(each, record.launch) === standing);
    return first('typing') ?? first('waiting');
  }

  async #pump(): Promise<void> {
    const session = this.#session;
    const { facts } = session;
    const prompt = this.#next;
    if (!prompt || this.#busy || (facts && facts === this.#stale) || !this.#canTake(prompt)) return;
    this.#busy = true;
    try {
      if (prompt.state === 'acting') await this.#recover(prompt);
      else {
        await this.#parts.beforeTurn(session, prompt.detail.text);
        // It may have been cancelled meanwhile.
        if (prompt === this.#next && this.#canTake(prompt)) await this.#type(prompt);
      }
    } catch (error) {
      this.#parts.log(`Recording a prompt of session ${session.id}`, error);
      this.#stale = facts;
      // Without a terminal no newer facts will come, and a refresh would only lead back here.
      if (!facts) return;
    } finally {
      this.#busy = false;
    }
    session.refresh();
  }

  #canTake({ state }: Prompt): boolean {
    const { isLive, facts, view } = this.#session;
    if (state === 'acting') return !isLive || (facts !== undefined && view.state !== 'disconnected');
    try {
      return this.obstacle() === undefined;
    } catch {
      // The adapter's fault is met again in typing, and reported there.
      return true;
    }
  }

  async #type(prompt: Prompt): Promise<void> {
    const { ledger, log } = this.#parts;
    const session = this.#session;
    const { facts, keeper, record } = session;
    if (!facts || !keeper) return;
    const note = this.#vetoes.map((veto) => veto(session, prompt)).find(Boolean);
    if (note) return ledger.update(prompt, { state: 'withdrawn', note });
    // What hooks tell from now on could be this prompt, so it proves nothing of an earlier one.
    for (const earlier of session.prompts)
      if (earlier.detail.typed) ledger.update(earlier, { detail: { typed: null } });
    const typed = {
      launch: record.launch.id,
      revision: facts.revision,
      prompts: record.launch.hooks.prompts,
    };
    ledger.update(prompt, { state: 'acting', detail: { typed } });

    let delivery: Delivery | undefined;
    try {
      if (this.obstacle() === undefined)
        delivery = await new Submission(session, keeper, facts, this.#adapter, prompt.detail).run();
    } catch (error) {
      log(`Typing into session ${session.id}`, error);
      delivery = { outcome: 'unconfirmed', reason: messageOf(error) };
    }
    if (!delivery) {
      this.#stale = facts;
      ledger.update(prompt, { state: 'planned', detail: { typed: null } });
    } else if (delivery.outcome === 'delivered') ledger.update(prompt, { state: 'done' });
    else ledger.update(prompt, { state: 'unconfirmed', note: delivery.reason });
  }

  async #recover(prompt: Prompt): Promise<void> {
    const { ledger, history } = this.#parts;
    const fate = await reconcile(this.#session, prompt, history);
    if (fate === 'untouched') ledger.update(prompt, { state: 'planned', detail: { typed: null } });
    else if (fate === 'arrived') ledger.update(prompt, { state: 'done' });
    else {
      const note = `Reins was interrupted while typing it, and nothing shows that ${this.#session.label} took it.`;
      ledger.update(prompt, { state: 'unconfirmed', note });
    }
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

function hasLongLine(session: Session, text: string): boolean {
  return text.split('\n').some((line) => Buffer.byteLength(line) > maxPlainLineBytes(session));
}
