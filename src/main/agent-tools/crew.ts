import type { Policy } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { Delivery } from '../../shared/model.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import { Turns } from '../system/turns.ts';
import { childPolicy, isAgent, policiesFor, whyNotMessage } from './power.ts';
import { fromAgent } from './prompts.ts';
import { HOLD_MS, type ToolCall } from './tool-call.ts';

/** A session that the user started is at depth 0. */
export const MAX_DEPTH = 2;
/** Running sessions that agents have started, in one project. */
export const MAX_STARTED = 8;
/** Starts and messages by one agent, between two times that the user attends to it. */
const MAX_PROMPTS_GIVEN = 30;

interface CrewParts {
  catalog: Catalog;
  inputs: InputQueues;
  lifecycle: Lifecycle;
  sessions: SessionList;
  settings: SettingsFile;
}

export interface StartRequest {
  harness: string;
  prompt: string;
  title: string;
  policy?: Policy;
  model?: string;
}

/** What one agent may do with the others of its project. */
export class Crew {
  readonly #parts: CrewParts;
  /** By project, so that each start counts those before it. */
  readonly #starts = new Turns();
  readonly #waits = new Set<{ caller: Session; target: Session }>();

  constructor(parts: CrewParts) {
    this.#parts = parts;
    parts.inputs.beforeTyping((target, { detail: { origin } }) => {
      if (!origin || !('agent' in origin)) return undefined;
      const sender = this.around(target).find(({ id }) => id === origin.agent);
      return sender ? whyNotMessage(sender, target) : 'The session that sent it has been removed.';
    });
    parts.sessions.touched.on((session) => {
      const { record, view, harness } = session;
      const inDialog = session.activity === 'needs-you' && harness?.observe?.dialogsKeepPolicy === true;
      const steered = record.launch.steered || !inDialog;
      if (view.end || !isAgent(harness) || (steered === record.launch.steered && !record.promptsGiven))
        return;
      session.change(() => {
        record.launch.steered = steered;
        record.promptsGiven = 0;
      });
    });
  }

  /** Shells are left out, since even a title can hold a secret. */
  around(caller: Session): Session[] {
    return this.#parts.sessions
      .all()
      .filter(
        ({ record, harness }) =>
          record.projectId === caller.record.projectId && isAgent(harness) && !record.isChat,
      );
  }

  /** A shell, another project's session and no session at all get the same answer. */
  find(caller: Session, id: string): Session {
    const session = this.around(caller).find((each) => each.id === id);
    if (session) return session;
    throw new ReinsError(
      'not-found',
      `No agent of your project has the id "${id}". list_sessions gives the ids.`,
    );
  }

  startable(caller: Session): { harness: string; policies: Policy[] }[] {
    const { catalog, settings } = this.#parts;
    return catalog.roster
      .filter((harness) => settings.value.harnesses[harness.id]?.enabled !== false)
      .filter((harness) =>
        ['ready', 'checking'].includes(catalog.on(caller.machine.host).of(harness).availability.status),
      )
      .map((harness) => ({ harness: harness.id, policies: policiesFor(caller, harness) }))
      .filter(({ policies }) => policies.length > 0);
  }

  start(caller: Session, request: StartRequest): Promise<Session> {
    return this.#starts.take(caller.record.projectId, () => this.#start(caller, request));
  }

  async #start(caller: Session, request: StartRequest): Promise<Session> {
    const { catalog, lifecycle } = this.#parts;
    const { projectId, cwd, account, parent, sandbox } = caller.record;
    const harness = catalog.get(request.harness);
    const policy = childPolicy(caller, harness, request.policy);
    const depth = (parent?.depth ?? 0) + 1;
    if (depth > MAX_DEPTH)
      throw new ReinsError(
        'refused',
        `Agents start agents at most ${MAX_DEPTH} levels deep. Do the work yourself.`,
      );
    const running = this.around(caller).filter(({ isLive, record }) => isLive && record.parent);
    if (running.length >= MAX_STARTED)
      throw new ReinsError(
        'refused',
        `${MAX_STARTED} sessions that agents started are running in this project. Message one, or ask the user to stop some.`,
      );
    this.#spend(caller);

    try {
      return await lifecycle.launchChild(
        {
          ...{
            project: projectId,
            profile: harness.defaultProfile,
            cwd,
            policy,
            sandbox,
            model: request.model,
          },
          account: harness === caller.harness ? account : undefined,
          prompt: fromAgent(caller, request.prompt),
          variables: {},
        },
        { id: caller.id, depth },
        request.title,
      );
    } catch (error) {
      if (!(error instanceof ReinsError) || error.code !== 'needs-consent') throw error;
      throw new ReinsError(
        'refused',
        `The user has not agreed to this mode: ${error.message} Choose a narrower policy.`,
      );
    }
  }

  async message({ caller, abort }: ToolCall, target: Session, text: string): Promise<Delivery> {
    const refusal = whyNotMessage(caller, target);
    if (refusal) throw new ReinsError('refused', refusal);
    this.#spend(caller);
    const queue = this.#parts.inputs.of(target);
    const sent = queue.outcomeOf(queue.add(fromAgent(caller, text), { origin: { agent: caller.id } }));
    const late = caller.updated.until(() => false, HOLD_MS, abort);
    return Promise.race([
      sent,
      late.then(() => ({ outcome: 'queued', reason: `${target.label} is slow.` }) as const),
    ]);
  }

  /** Gives whether the target has stopped working. */
  async wait({ caller, abort }: ToolCall, target: Session): Promise<boolean> {
    if (this.#waitsFor(target, caller))
      throw new ReinsError('refused', 'That session is you or waits for you, so the wait could never end.');
    const wait = { caller, target };
    this.#waits.add(wait);
    const rests = ({ state, queued } = target.view) =>
      !['starting', 'working'].includes(state) && !(state === 'idle' && queued > 0);
    const rested = await target.updated.until(rests, HOLD_MS, abort);
    this.#waits.delete(wait);
    return rested;
  }

  #waitsFor(from: Session, to: Session): boolean {
    return (
      from === to ||
      [...this.#waits].some(({ caller, target }) => caller === from && this.#waitsFor(target, to))
    );
  }

  #spend(caller: Session): void {
    const given = caller.record.promptsGiven ?? 0;
    if (given >= MAX_PROMPTS_GIVEN)
      throw new ReinsError(
        'refused',
        `You have prompted other agents ${MAX_PROMPTS_GIVEN} times without the user. Ask them with ask_user whether to go on.`,
      );
    caller.change(() => {
      caller.record.promptsGiven = given + 1;
    });
  }
}
