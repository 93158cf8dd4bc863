import type { HarnessRegistration, JsonObject, TitleReading } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import { nativeId } from '../../shared/names.ts';
import type { TerminalFacts } from '../keeper/protocol.ts';
import type { SessionRecord } from '../store/records.ts';
import { followHook, followTitle } from './conversation.ts';
import { plainLine } from './plain-text.ts';
import { reduceStatus, type Verdict } from './reducer.ts';

export const MAX_TITLE_LENGTH = 80;
const MAX_DETAIL_LENGTH = 400;
const MAX_SUBAGENTS = 100;
/** How long after it was due a hook may arrive. */
const HOOK_GRACE_MS = 3000;

export interface HookEvent {
  event: string;
  payload: JsonObject;
  at: number;
}

export interface Assessment extends Verdict {
  limitedDetection: string | null;
}

/** Runs a harness's adapters over what one launch emits, and keeps what they find in the session's record. */
export class Observer {
  readonly #harness: HarnessRegistration;
  readonly #record: SessionRecord;
  #adapterFault: string | null = null;
  #hookDueAt: number | undefined;

  constructor(harness: HarnessRegistration, record: SessionRecord) {
    this.#harness = harness;
    this.#record = record;
  }

  /** Seeing the same events again in order, as after a crash, leaves the same record. */
  hook({ event, payload, at }: HookEvent): void {
    const record = this.#record;
    const { hooks } = record.launch;
    hooks.heard = true;
    const said = this.#guard('hook', () => this.#harness.observe?.hook?.(event, payload, hooks.subagents));
    if (!said) return;

    if (said.conversation && nativeId.safeParse(said.conversation.id).success) {
      const { id } = record.conversation;
      if (id !== null && id !== said.conversation.id) record.titles = { user: record.titles.user };
      record.conversation = followHook(record.conversation, said.conversation, at);
    }
    if (said.reading) {
      const { state, detail } = said.reading;
      hooks.last = { reading: { state, detail: detail && plainLine(detail, MAX_DETAIL_LENGTH) }, at };
    }
    if (said.prompt !== undefined) {
      hooks.prompts++;
      record.titles.prompt ||= plainLine(said.prompt, MAX_TITLE_LENGTH);
    }
    if (said.subagents) {
      hooks.subagents = said.subagents.slice(-MAX_SUBAGENTS);
      hooks.seenSubagents = [...new Set([...hooks.seenSubagents, ...said.subagents])].slice(-MAX_SUBAGENTS);
    }
    hooks.policy = said.policy ?? hooks.policy;
  }

  /** A count that grows with each turn, from the same source as the state, so the two never disagree. */
  turns(facts: TerminalFacts): number {
    const reports = facts.reports.length > 0 || facts.turnsStarted > 0;
    return reports ? facts.turnsStarted : this.#record.launch.hooks.prompts;
  }

  assess(facts: TerminalFacts, now: number): Assessment {
    const { launch } = this.#record;
    const { observe, provider } = this.#harness;
    const title = this.#guard('title', () => observe?.title?.(facts.title));
    if (title) this.#followTitle(title, facts.titleAt);
    if (this.turns(facts) > 0) launch.firstPrompt = null;

    const verdict = reduceStatus(
      {
        reports: facts.reports,
        hook: launch.hooks.last,
        subagents: launch.hooks.subagents.length,
        title: title?.reading ? { reading: title.reading, at: facts.titleAt } : null,
        screen: this.#guard('screen', () => observe?.screen?.(facts)) ?? null,
        outputAt: facts.outputAt,
        startedAt: launch.startedAt,
        awaitsFirstTurn: launch.firstPrompt !== null,
        announcesItself: provider.hooks !== undefined,
      },
      now,
    );
    if (verdict.state === 'working' && verdict.evidence !== 'hook') launch.firstPrompt = null;
    launch.cameUp ||= ['idle', 'working', 'error'].includes(verdict.state);

    const hooksOffAt = this.#watchForHooks(facts, title, verdict, now);
    const hooksOff = `${this.#harness.label} is not running Reins's hooks. They may be disabled in its settings.`;
    const expiresAt = Math.min(verdict.expiresAt ?? Infinity, hooksOffAt > now ? hooksOffAt : Infinity);
    return {
      ...verdict,
      detail: verdict.detail && plainLine(verdict.detail, MAX_DETAIL_LENGTH),
      expiresAt: expiresAt === Infinity ? undefined : expiresAt,
      limitedDetection: this.#adapterFault ?? launch.hooksProblem ?? (hooksOffAt <= now ? hooksOff : null),
    };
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
  #watchForHooks(
    facts: TerminalFacts,
    title: TitleReading | undefined,
    verdict: Verdict,
    now: number,
  ): number {
    const { launch, conversation } = this.#record;
    if (!this.#harness.provider.hooks || launch.hooks.heard) return Infinity;
    const hadTurn = facts.turnsStarted > 0 || verdict.state === 'working';
    if (hadTurn) {
      conversation.saved = true;
      conversation.unwatched = title?.conversationPrefix === undefined;
    }
    if (hadTurn || (this.#harness.observe?.hookAtLaunch && launch.cameUp)) this.#hookDueAt ??= now;
    return (this.#hookDueAt ?? Infinity) + HOOK_GRACE_MS;
  }

  /** An adapter that throws loses its own evidence and nothing else. */
  #guard<Result>(adapter: string, run: () => Result): Result | undefined {
    try {
      return run();
    } catch (error) {
      this.#adapterFault = `The ${adapter} adapter of ${this.#harness.label} failed: ${messageOf(error)}`;
      return undefined;
    }
  }
}
