import type { HarnessRegistration, HookReading, JsonObject, TitleReading } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import { nativeId } from '../../shared/names.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import { followLimit } from '../limits/follow-limit.ts';
import type { SessionRecord } from '../store/records.ts';
import { followHook, followTitle } from './conversation.ts';
import { LeaveWatch, leaveCommandsOf } from './leave-watch.ts';
import { MAX_DETAIL_LENGTH, plainLine } from './plain-text.ts';
import { promptDigest } from './prompt-digest.ts';
import { reduceStatus, type Verdict } from './reducer.ts';
import { WarmUp } from './warm-up.ts';

export const MAX_TITLE_LENGTH = 80;
const MAX_SUBAGENTS = 100;
/** How long after it was due a hook may arrive. */
const HOOK_GRACE_MS = 3000;

export function describeFault(adapter: string, label: string, error: unknown): string {
  return `The ${adapter} adapter of ${label} failed: ${messageOf(error)}`;
}

export interface HookEvent {
  event: string;
  payload: JsonObject;
  at: number;
  /** The id under which its hook waits for a decision. */
  waiter?: string;
}

export interface Assessment extends Verdict {
  limitedDetection: string | null;
}

/** Runs a harness's adapters over what one launch emits, and keeps what they find in the session's record. */
export class Observer {
  readonly #harness: HarnessRegistration;
  readonly #record: SessionRecord;
  readonly #leaveWatch: LeaveWatch | undefined;
  /** The launch has a history to load. */
  readonly #resumed: boolean;
  readonly #warmUp: WarmUp;
  #adapterFault: string | null = null;
  #hookDueAt: number | undefined;
  #hooksAreOff = false;
  #lastTitle: TerminalFacts['recentTitles'][number] | undefined;
  #dialogAt = 0;
  #wasWorking = false;
  #drawnTurns = 0;
  #reportedTurns = 0;

  constructor(harness: HarnessRegistration, record: SessionRecord) {
    this.#harness = harness;
    this.#record = record;
    const commands = leaveCommandsOf(harness);
    this.#leaveWatch = commands && new LeaveWatch(commands);
    this.#resumed = record.conversation.saved || record.conversation.origin.kind === 'fork';
    this.#warmUp = new WarmUp(harness.observe?.settleMs ?? 0);
  }

  /** Seeing the same events again in order, as after a crash, leaves the same record. */
  hook({ event, payload, at }: HookEvent): HookReading | undefined {
    const record = this.#record;
    const { hooks } = record.launch;
    // Some CLIs give a fork an id of their own, which is no switch.
    const namesFork = !hooks.heard && record.conversation.origin.kind === 'fork' && !record.launch.cameUp;
    hooks.heard = true;
    const said = this.#guard('hook', () => this.#harness.observe?.hook?.(event, payload, hooks.subagents));
    if (!said) return undefined;

    if (said.conversation && nativeId.nullable().safeParse(said.conversation.id).success) {
      const { id } = record.conversation;
      if (id !== null && id !== said.conversation.id && !namesFork)
        record.titles = { user: record.titles.user };
      if (id !== said.conversation.id) hooks.answered = false;
      record.conversation = followHook(record.conversation, said.conversation, at);
    }
    if (said.reading) {
      const { state, detail } = said.reading;
      hooks.last = { reading: { state, detail: detail && plainLine(detail, MAX_DETAIL_LENGTH) }, at };
    }
    if (said.prompt !== undefined) {
      hooks.prompts++;
      hooks.lastPrompt = promptDigest(said.prompt);
      hooks.promptStart = plainLine(said.prompt, MAX_TITLE_LENGTH);
      hooks.answered = false;
      record.titles.prompt ||= hooks.promptStart;
    }
    if (said.subagents) {
      hooks.subagents = said.subagents.slice(-MAX_SUBAGENTS);
      hooks.seenSubagents = [...new Set([...hooks.seenSubagents, ...said.subagents])].slice(-MAX_SUBAGENTS);
    }
    hooks.policy = said.policy ?? hooks.policy;
    return said;
  }

  /** A count that grows with each turn, from the same source as the state, so the two never disagree. */
  turns(facts: TerminalFacts): number {
    if (hasReports(facts)) return facts.turnsStarted;
    return this.#record.launch.hooks.prompts + (this.#isOnlyDrawn(facts) ? this.#drawnTurns : 0);
  }

  assess(facts: TerminalFacts, now: number): Assessment {
    const { launch, conversation } = this.#record;
    const { observe } = this.#harness;
    this.#leaveWatch?.follow(conversation, facts.screen, facts.outputAt);
    const title = this.#readTitle(facts.title);
    if (title) this.#followTitle(title, facts.titleAt);
    const workedInTitle = this.#isOnlyDrawn(facts) && this.#workedInTitle(facts);
    if (workedInTitle || this.turns(facts) > 0) launch.awaitsFirstTurn = false;

    const screen = this.#guard('screen', () => observe?.screen?.(facts)) ?? null;
    if (screen?.state === 'needs-you') this.#dialogAt = now;
    const found = reduceStatus(
      {
        reports: facts.reports,
        hook: launch.hooks.last,
        held: launch.hooks.waiting?.find(({ item, hasDialog }) => item && !hasDialog)?.summary,
        handedOverAt: launch.hooks.handedOverAt,
        subagents: launch.hooks.subagents.length,
        title: title?.reading ? { reading: title.reading, at: facts.titleAt } : null,
        screen,
        dialogAt: this.#dialogAt,
        outputAt: facts.outputAt,
        startedAt: launch.startedAt,
        awaitsFirstTurn: launch.awaitsFirstTurn,
        announcesItself: launch.hasHooks && !observe?.isReady,
        slowStart: observe?.slowStart && !launch.cameUp,
      },
      now,
    );
    const verdict = launch.cameUp ? found : this.#whileWarmingUp(found, facts, now);
    const isWorking = verdict.state === 'working';
    const beganTurn = (isWorking || workedInTitle) && !this.#wasWorking;
    if (beganTurn) this.#drawnTurns++;
    this.#wasWorking = isWorking;
    if (isWorking && verdict.evidence !== 'hook') launch.awaitsFirstTurn = false;
    launch.cameUp ||= ['idle', 'working', 'error'].includes(verdict.state);

    const hadTurn = beganTurn || facts.turnsStarted > this.#reportedTurns;
    this.#reportedTurns = facts.turnsStarted;
    const hooksOffAt = this.#followWithoutHooks(hadTurn, title, now);
    this.#hooksAreOff = hooksOffAt <= now;
    const hooksOff = `${this.#harness.label} is not running Reins's hooks. They may be disabled in its settings.`;
    const expiresAt = Math.min(verdict.expiresAt ?? Infinity, hooksOffAt > now ? hooksOffAt : Infinity);
    const status = followLimit(launch, verdict, facts, this.turns(facts), (error) =>
      this.#guard('limit', () => observe?.limit?.(error, facts)),
    );
    return {
      ...status,
      detail: status.detail && plainLine(status.detail, MAX_DETAIL_LENGTH),
      expiresAt: expiresAt === Infinity ? undefined : expiresAt,
      limitedDetection: this.#adapterFault ?? launch.hooksProblem ?? (this.#hooksAreOff ? hooksOff : null),
    };
  }

  #isOnlyDrawn(facts: TerminalFacts): boolean {
    return !hasReports(facts) && (!this.#record.launch.hasHooks || this.#hooksAreOff);
  }

  #readTitle(title: string): TitleReading | undefined {
    return this.#guard('title', () => this.#harness.observe?.title?.(title));
  }

  /** A short turn shows only in a title that has been replaced already. */
  #workedInTitle({ recentTitles }: TerminalFacts): boolean {
    const last = this.#lastTitle;
    const seen = recentTitles.findLastIndex(({ text, at }) => text === last?.text && at === last.at);
    this.#lastTitle = recentTitles.at(-1);
    return recentTitles
      .slice(seen + 1)
      .some(
        ({ text, at }) =>
          at >= this.#record.conversation.since && this.#readTitle(text)?.reading?.state === 'working',
      );
  }

  #whileWarmingUp(verdict: Verdict, facts: TerminalFacts, now: number): Verdict {
    if (verdict.state === 'needs-you') this.#warmUp.restart();
    if (verdict.state !== 'idle' && verdict.state !== 'error') return verdict;
    const isReady = this.#guard('screen', () => this.#harness.observe?.isReady?.(facts, this.#resumed));
    const expiresAt = this.#warmUp.endsAt(isReady ?? !this.#harness.observe?.readyProvesPolicy, now);
    if (now < expiresAt) return { state: 'starting', detail: null, evidence: 'process', expiresAt };
    if (this.#warmUp.wasReady || !this.#harness.observe?.readyProvesPolicy) return verdict;
    return { state: 'unknown', detail: 'It has not confirmed its policy.', evidence: 'none' };
  }

  #followTitle({ name, conversationPrefix: prefix }: TitleReading, at: number): void {
    const record = this.#record;
    if (prefix !== undefined) {
      const isSubagent = record.launch.hooks.seenSubagents.some((id) => id.startsWith(prefix));
      if (isSubagent || !nativeId.safeParse(prefix).success) return;
      record.conversation = followTitle(record.conversation, prefix, at);
    }
    if (name) record.titles.terminal = plainLine(name, MAX_TITLE_LENGTH);
  }

  /** Returns the time from which the silence of hooks means that they are off. */
  #followWithoutHooks(hadTurn: boolean, title: TitleReading | undefined, now: number): number {
    const { launch, conversation } = this.#record;
    const { provider, observe } = this.#harness;
    if (launch.hooks.heard) return Infinity;
    if (hadTurn && provider.resume) {
      conversation.saved = true;
      // Nothing else would show a switch.
      if (!this.#leaveWatch) conversation.unwatched = title?.conversationPrefix === undefined;
    }
    if (!launch.hasHooks) return Infinity;
    if (hadTurn || (observe?.hookAtLaunch && launch.cameUp)) this.#hookDueAt ??= now;
    return (this.#hookDueAt ?? Infinity) + HOOK_GRACE_MS;
  }

  /** An adapter that throws loses its own evidence and nothing else. */
  #guard<Result>(adapter: string, run: () => Result): Result | undefined {
    try {
      return run();
    } catch (error) {
      this.#adapterFault = describeFault(adapter, this.#harness.label, error);
      return undefined;
    }
  }
}

function hasReports({ reports, turnsStarted }: TerminalFacts): boolean {
  return reports.length > 0 || turnsStarted > 0;
}
