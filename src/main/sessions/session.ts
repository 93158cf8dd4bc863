import { isDeepStrictEqual } from 'node:util';
import type { HarnessRegistration } from '@reins/harness-sdk';
import type { SessionEnd, SessionState, Session as SessionView } from '../../shared/model.ts';
import { withQuestion } from '../agent-tools/asking.ts';
import { Journal } from '../callbacks/journal.ts';
import type { TerminalFacts, TerminalInfo } from '../keeper/protocol.ts';
import type { Keeper } from '../keepers/keeper-pool.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Intent } from '../ledger/operation.ts';
import { type Prompt, standingOf } from '../ledger/prompts.ts';
import { isOver, viewLimit } from '../limits/limit-record.ts';
import type { Machine } from '../machines/machine.ts';
import { readBranch } from '../projects/git-branch.ts';
import { currentId } from '../status/conversation.ts';
import { type Assessment, type HookEvent, Observer } from '../status/observer.ts';
import { isInTouch, unheardStatus } from '../status/unheard.ts';
import type { SessionRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Log } from '../system/log.ts';
import { Signal } from '../system/signal.ts';
import type { SessionFolder } from './session-folder.ts';

export interface SessionContext {
  store: Store;
  ledger: Ledger;
  log: Log;
  machine: Machine;
  folder: SessionFolder;
  /** Absent if this release does not have the session's harness. */
  harness: HarnessRegistration | undefined;
}

/** A turn that ends this soon after Escape or Ctrl-C was cut short by it. */
const INTERRUPT_MS = 5000;

type Fingerprint = Record<'whole' | 'vital' | 'drawn', string>;

/** One entry in the user's list: its stored record, its live evidence, and the view drawn from both. */
export class Session {
  /** After any new evidence or change, whether or not the view differs. */
  readonly updated = new Signal();
  readonly viewChanged = new Signal();
  /** A hook event, in the middle of a change. What a listener writes to the record is stored with it. */
  readonly heard = new Signal<HookEvent>();
  /** The user has pressed a key in its terminal, or sent one of the CLI's own commands. */
  readonly touched = new Signal();
  readonly record: SessionRecord;
  readonly harness: HarnessRegistration | undefined;
  readonly folder: SessionFolder;
  view: SessionView;
  /** The state of the CLI itself, which a question in the inbox hides. */
  activity: SessionState = 'starting';
  /** The CLI itself is idle, which `holdTurn` hides. */
  isResting = false;
  /** When the user last pressed a key that interrupts an agent. */
  interruptedAt = 0;
  keeper: Keeper | undefined;
  facts: TerminalFacts | undefined;

  readonly #context: SessionContext;
  #observer: Observer | undefined;
  #journal: Journal | undefined;
  #expiry: NodeJS.Timeout | undefined;
  #branch: string | null = null;
  #stored: Fingerprint;
  #operations: Promise<unknown> = Promise.resolve();
  #closed = false;
  #hold: string | undefined;
  #restingSince = 0;

  /** The record is in the store already. */
  constructor(record: SessionRecord, context: SessionContext) {
    this.record = record;
    this.harness = context.harness;
    this.folder = context.folder;
    this.#context = context;
    this.#stored = this.#fingerprint();
    this.#openLaunch();
    this.view = this.#describe(this.#assess());
    this.lookAtBranch();
  }

  get id(): string {
    return this.record.id;
  }

  get label(): string {
    return this.harness?.label ?? this.record.harness;
  }

  get machine(): Machine {
    return this.#context.machine;
  }

  get isLive(): boolean {
    return this.record.launch.phase !== 'ended';
  }

  /** Those not yet settled, oldest first. */
  get prompts(): Prompt[] {
    return this.#context.ledger.open(this.id, 'prompt');
  }

  /** The launch that a prompt is meant for if it is queued now. Null is the one that a resume will bring. */
  get nextLaunch(): string | null {
    return this.isLive ? this.record.launch.id : null;
  }

  /** Whether a prompt typed now would start a turn. */
  get takesPrompts(): boolean {
    const { limit } = this.record.launch;
    if (limit && this.activity === 'limited') return isOver(limit, Date.now());
    return this.activity === 'idle' || this.activity === 'error';
  }

  get turns(): number {
    return (this.facts && this.#observer?.turns(this.facts)) ?? 0;
  }

  /** Its turn has ended, well or badly, and no prompt is about to start another. */
  get isDone(): boolean {
    const { state, queued } = this.view;
    return (state === 'idle' || state === 'error') && queued === 0;
  }

  /** Of a session at rest: whether the user ended its turn, and so does not want it to go on by itself. */
  get wasInterrupted(): boolean {
    return this.interruptedAt <= this.#restingSince && this.interruptedAt > this.#restingSince - INTERRUPT_MS;
  }

  /** While it has a reason, the session is `working` on that even once its CLI is idle. */
  holdTurn(reason: string | undefined): void {
    if (reason === this.#hold) return;
    this.#hold = reason;
    if (this.isResting) this.refresh();
  }

  /** Runs after this session's earlier operations, so that a stop and two resumes cannot interleave. */
  inTurn<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = this.#operations.then(operation);
    this.#operations = result.catch(() => {});
    return result;
  }

  /** Stores an edit of the record before anything acts on it. If it cannot be stored, it is undone. */
  change(edit: () => void, intents?: Intent[]): void {
    const before = structuredClone(this.record);
    const stored = this.#stored;
    edit();
    try {
      if (intents) this.#context.ledger.intend(intents, () => this.#save());
      else this.#save();
    } catch (error) {
      Object.assign(this.record, before);
      this.#stored = stored;
      throw error;
    }
    if (this.record.launch.id !== before.launch.id) this.#openLaunch();
    this.refresh();
  }

  /** Makes an ended session one of another project, on that project's machine. */
  relocate(machine: Machine, place: Pick<SessionRecord, 'projectId' | 'cwd' | 'launch'>): void {
    this.change(() => Object.assign(this.record, place));
    this.#context.machine = machine;
    this.lookAtBranch();
    this.refresh();
  }

  adopt(keeper: Keeper, terminal: TerminalInfo): void {
    const { launch } = this.record;
    // The terminal's events can overtake the answer that announces it.
    if (launch.id !== terminal.id || !this.isLive) return;
    this.keeper = keeper;
    if (!this.facts || this.facts.outputAt < terminal.facts.outputAt) this.facts = terminal.facts;
    this.#notePid(this.facts.remote ? this.facts.remote.pid : terminal.pid);
    this.#journal?.watch(() => this.refresh());
    this.refresh();
  }

  /** Its keeper has gone, but its program may not have. */
  detach(): void {
    this.keeper = undefined;
    this.facts = undefined;
    this.refresh();
  }

  observe(facts: TerminalFacts): void {
    this.facts = facts;
    if (facts.remote) this.#notePid(facts.remote.pid);
    // This is the frequent event, and without a hook it can change only a small part of the record.
    if (this.record.launch.hasHooks && this.#journal?.hasEvents()) this.refresh();
    else this.#publish(true);
  }

  /** Hooks from after `at` come from something that outlived the CLI. A stop keeps the ending it recorded. */
  end(ending: SessionEnd | (() => SessionEnd), at = Infinity): void {
    if (!this.isLive) return;
    const { launch } = this.record;
    this.#journal?.drain((events) => {
      for (const event of events) if (event.at <= at) this.#hear(event);
      return false;
    });
    const end = launch.end ?? (typeof ending === 'function' ? ending() : ending);
    // The agent may have changed the branch in a turn that never ended.
    if (end.reason === 'stopped') this.lookAtBranch();
    Object.assign(launch, { phase: 'ended', end, pid: null });
    this.#openLaunch();
    if (this.#publish()) this.folder.release(launch.id);
  }

  /** Takes in waiting hook events first, since they came before whatever the terminal shows now. */
  refresh(): void {
    if (!this.#journal) {
      this.#publish();
      return;
    }
    this.#journal.drain((events) => {
      for (const event of events) {
        this.#hear(event);
        this.heard.emit(event);
      }
      return this.#publish();
    });
  }

  lookAtBranch(): void {
    const running = this.isLive ? this.record.launch : undefined;
    void readBranch(this.machine, this.record.cwd).then((branch) => {
      // A host that is out of reach shows no branch either.
      const isNews = running && branch !== null && branch !== running.branch;
      if (isNews) running.branch = branch;
      else if (branch === this.#branch) return;
      this.#branch = branch;
      this.refresh();
    });
  }

  close(): void {
    this.#closed = true;
    this.#journal?.close();
    clearTimeout(this.#expiry);
  }

  #hear(event: HookEvent): void {
    const answer = this.#observer?.hook(event)?.answer;
    if (!answer) return;
    try {
      this.folder.saveAnswer(answer);
      this.record.launch.hooks.answered = true;
    } catch (error) {
      this.#context.log(`Saving the answer of session ${this.id}`, error);
    }
  }

  #notePid(pid: number | null): void {
    const { launch } = this.record;
    if (pid === null) return;
    launch.pid = pid;
    if (launch.phase === 'planned') launch.phase = 'running';
  }

  /** Drops what the last launch held, and prepares to follow the present one if it is live. */
  #openLaunch(): void {
    const { launch } = this.record;
    this.#journal?.close();
    this.#hold = undefined;
    this.keeper = undefined;
    this.facts = undefined;
    this.#observer = this.isLive && this.harness ? new Observer(this.harness, this.record) : undefined;
    this.#journal = this.isLive
      ? new Journal(this.folder.spool(launch.id), launch.tokenHash, this.#context.log)
      : undefined;
  }

  /** Returns whether the record was stored. A full disk must not hide a change of state. */
  #publish(onlyDrawn = false): boolean {
    if (this.#closed) return false;
    const { record } = this;
    const status = this.#assess();
    clearTimeout(this.#expiry);
    if (status.expiresAt) this.#expiry = setTimeout(() => this.refresh(), status.expiresAt - Date.now());

    if (status.state !== record.state && status.state !== 'disconnected') {
      record.since = Date.now();
      if (record.state === 'working' && ['idle', 'error'].includes(status.state))
        record.finishedAt = record.since;
      record.state = status.state;
      this.lookAtBranch();
    }
    let stored = true;
    try {
      if (!onlyDrawn || this.#drawnPart() !== this.#stored.drawn) this.#save();
    } catch (error) {
      this.#context.log(`Saving session ${this.id}`, error);
      stored = false;
    }

    const view = this.#describe(status);
    if (!isDeepStrictEqual(view, this.view)) {
      this.view = view;
      this.viewChanged.emit();
    }
    // Listeners change the session in turn, which must not happen in the middle of this change.
    queueMicrotask(() => this.updated.emit());
    return stored;
  }

  #assess(): Assessment {
    const facts = this.keeper && this.facts;
    const found =
      facts && isInTouch(facts) && this.#observer
        ? this.#observer.assess(facts, Date.now())
        : { ...unheardStatus(this.record.launch, facts), limitedDetection: null };
    if (found.state === 'idle' && !this.isResting) this.#restingSince = Date.now();
    this.isResting = found.state === 'idle';
    if (this.isResting && this.#hold) Object.assign(found, { state: 'working', detail: this.#hold });
    this.activity = found.state;
    return withQuestion(found, this.record);
  }

  #describe({ state, detail, evidence, limitedDetection }: Assessment): SessionView {
    const { id, projectId, harness, cwd, createdAt, since, finishedAt, model, effort, role } = this.record;
    const { titles, launch, conversation, policy } = this.record;
    const standings = this.prompts.map((prompt) => standingOf(prompt, launch));
    return {
      ...{ id, projectId, harness, cwd, createdAt, since, finishedAt, model, effort, role },
      ...{ account: this.record.account, persona: this.record.persona?.name ?? null },
      ...{ state, detail, evidence, limitedDetection },
      title: titles.user || titles.agent || titles.terminal || titles.prompt || this.label,
      host: this.machine.host,
      toolsProblem: launch.toolsProblem,
      branch: this.#branch,
      queued: standings.filter((standing) => standing === 'waiting' || standing === 'typing').length,
      held: standings.filter((standing) => standing === 'held').length,
      drift: launch.drift,
      findings: this.record.findings ?? 0,
      sandbox: this.record.sandbox ?? null,
      goal: this.record.goal ?? null,
      isChat: this.record.isChat ?? false,
      pid: launch.pid,
      nativeId: currentId(conversation),
      policy: launch.hooks.policy ?? policy,
      parentId: this.record.parent?.id ?? null,
      limit: this.isLive && launch.limit ? viewLimit(launch.limit) : null,
      continueAfterLimit: this.record.continueAfterLimit ?? null,
      end: this.isLive ? null : launch.end,
    };
  }

  /** `vital` is the part whose loss in a power cut could resume the wrong conversation, or with more power. */
  #fingerprint(): Fingerprint {
    const { conversation, launch } = this.record;
    const vital = [
      this.record.projectId,
      conversation.id,
      conversation.switchedTo,
      conversation.unwatched,
      launch.id,
      launch.hooks.policy,
    ];
    return { whole: JSON.stringify(this.record), vital: JSON.stringify(vital), drawn: this.#drawnPart() };
  }

  /** All of the record that a terminal's facts can change. */
  #drawnPart(): string {
    const { state, titles, conversation, launch } = this.record;
    return JSON.stringify([
      state,
      titles,
      conversation,
      launch.pid,
      launch.cameUp,
      launch.limit,
      launch.awaitsFirstTurn,
    ]);
  }

  #save(): void {
    const next = this.#fingerprint();
    if (next.whole === this.#stored.whole) return;
    this.#context.store.saveSession(this.record, next.vital !== this.#stored.vital);
    this.#stored = next;
  }
}
