import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { accountFor } from '../../shared/assistant.ts';
import type { Chat } from '../../shared/assistant-api.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import type { StateFeed } from '../api/state-feed.ts';
import type { TurnWatch } from '../checkpoints/turn-watch.ts';
import { keyVariablesIn } from '../credentials/accounts.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { newConversation, recordConversation } from '../launch/choose-conversation.ts';
import type { Machines } from '../machines/machines.ts';
import { isWithheld } from '../sandbox/rules.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Configuration } from '../settings/configuration.ts';
import type { Log } from '../system/log.ts';
import { chosenModel, type ModelParts } from './model-setup.ts';
import { questionFor } from './permission.ts';
import type { Action, Conversation } from './protocol.ts';
import { WorkerProcess } from './worker-process.ts';

/** A worker that has not stopped by then is ended. */
const STOP_LIMIT_MS = 5000;

export interface ChatParts extends ModelParts {
  configuration: Configuration;
  feed: StateFeed;
  /** For the assistant's own files. */
  folder: string;
  inbox: Inbox;
  lifecycle: Lifecycle;
  log: Log;
  machines: Machines;
  redact(texts: string[]): Promise<string[]>;
  script: string;
  sessions: SessionList;
  turnWatch: TurnWatch;
}

/**
 * One project's chat. It is a session of the SDK's own CLI that has no process, so its approvals, checkpoints and
 * history are those of any session, and to continue it in a terminal is to resume it.
 */
export class ProjectChat {
  readonly folder: string;
  readonly worker: WorkerProcess;
  readonly #parts: ChatParts;
  readonly #project: Project;
  #picture: Pick<Chat, 'entries' | 'notices' | 'needsTrust'> = {
    entries: [],
    notices: [],
    needsTrust: false,
  };
  /** The conversation that the picture is of. */
  #pictured: string | undefined;
  #turn: AbortController | undefined;

  constructor(project: Project, parts: ChatParts) {
    const { log, machines, redact, script, settings } = parts;
    this.#parts = parts;
    this.#project = project;
    this.folder = join(parts.folder, project.id);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const hasNoSecret = ([name, value]: [string, string]) =>
      !isWithheld(name, value, { variables: [], keyVariables: keyVariablesIn(settings.value) });
    this.worker = new WorkerProcess({
      ...{ script, log, cwd: project.host === null ? project.path : this.folder },
      env: () => Object.fromEntries(Object.entries(machines.local.login.env).filter(hasNoSecret)),
      serving: {
        redact,
        permit: (action) => this.#permit(action),
        show: ({ from, entries, ...rest }) => {
          this.#picture = { ...rest, entries: [...this.#picture.entries.slice(0, from), ...entries] };
          this.#announce(from);
        },
      },
    });
  }

  get session(): Session | undefined {
    return this.#parts.sessions
      .all()
      .find(({ record }) => record.isChat && record.projectId === this.#project.id);
  }

  async read(): Promise<Chat> {
    const { session } = this;
    const conversation = session && this.#conversationOf(session);
    if (!conversation) this.#picture = { ...this.#picture, entries: [] };
    else if (!this.#turn && JSON.stringify(conversation) !== this.#pictured) {
      await this.#parts.machines.local.login.settled();
      await this.worker.call('read', { conversation, trustsProject: await this.#trustsProject() });
      this.#pictured = JSON.stringify(conversation);
    }
    return this.#view();
  }

  async send(text: string, context: () => Promise<string | null>): Promise<string> {
    const { machines, redact, settings, turnWatch } = this.#parts;
    this.#requireRest();
    const turn = new AbortController();
    this.#turn = turn;
    this.#announce();
    try {
      await machines.local.login.settled();
      const model = await chosenModel(this.#parts, machines.local.login.env);
      const [[clean = ''], given, trustsProject] = await Promise.all([
        redact([text]),
        context(),
        this.#trustsProject(),
      ]);
      const session = this.session ?? this.#addSession();
      const hasTools = this.#project.host === null;
      // No resume can begin meanwhile, which would be a second writer.
      return await session.inTurn(() => {
        const { privacy } = settings.value.assistant;
        const setup = {
          conversation: this.#conversationOf(session),
          model,
          hasTools,
          privacy,
          trustsProject,
        };
        const prompt = async () => {
          if (session.isLive) throw new ReinsError('refused', 'The conversation is open in a terminal.');
          if (turn.signal.aborted)
            throw new ReinsError('refused', 'It was stopped before anything was sent.');
          return this.worker.call('prompt', { setup, text: clean, context: given });
        };
        return hasTools ? turnWatch.around(session, clean, prompt) : prompt();
      });
    } catch (error) {
      const message = messageOf(error);
      // A provider may quote the key that it has refused.
      throw new ReinsError('refused', (await redact([message]).catch(() => []))[0] ?? message);
    } finally {
      turn.abort();
      this.#turn = undefined;
      this.#announce();
    }
  }

  async stop(): Promise<void> {
    if (!this.#turn) return;
    const stopped = this.worker.call('stop', null).catch(() => {});
    this.#turn.abort();
    const limit = setTimeout(() => this.worker.end(), STOP_LIMIT_MS);
    await stopped.finally(() => clearTimeout(limit));
  }

  clear(): void {
    this.#requireRest();
    const { session } = this;
    session?.change(() => {
      session.record.conversation = recordConversation(this.#parts.harness, newConversation(), Date.now());
    });
    this.#picture = { ...this.#picture, entries: [] };
    this.worker.end();
    this.#announce(0);
  }

  /** Gives the session, ready to be resumed. The CLI gets the same model, address and key. */
  release(): Session {
    this.#requireRest();
    const { session } = this;
    if (this.#project.host !== null)
      throw new ReinsError(
        'refused',
        `The conversation is on this machine, and not on ${this.#project.host}.`,
      );
    if (!session) throw new ReinsError('refused', 'The assistant has no conversation in this project yet.');
    const { provider, model } = this.#parts.settings.require().assistant;
    if (provider && model)
      session.change(() =>
        Object.assign(session.record, { account: accountFor(provider), model: `${provider}/${model}` }),
      );
    this.worker.end();
    return session;
  }

  #requireRest(): void {
    if (this.#turn)
      throw new ReinsError('refused', 'The assistant is still answering. Wait for it, or stop it.');
    if (this.session?.isLive)
      throw new ReinsError('refused', 'The conversation is open in a terminal. Stop that to go on here.');
  }

  #addSession(): Session {
    const { harness, lifecycle } = this.#parts;
    return lifecycle.addEnded(
      { project: this.#project.id, profile: harness.defaultProfile, policy: 'ask' },
      { reason: 'exited', message: "This conversation is in the assistant's panel." },
      { isChat: true, titles: { user: 'Assistant' } },
    );
  }

  #conversationOf({ record: { conversation, launch } }: Session): Conversation {
    const folder = this.#project.host === null ? undefined : this.folder;
    return { id: conversation.id ?? launch.id, revision: `${launch.id} ${launch.phase}`, folder };
  }

  /** What a sandboxed agent may have written there must not run outside its sandbox. */
  async #trustsProject(): Promise<boolean | null> {
    const { configuration, machines } = this.#parts;
    const project = this.#project;
    if (project.host !== null || machines.local.enclosure({ folder: project.path }).length > 0) return false;
    return (await (await configuration.fileOf(project)).read()).settings.assistantExtensions ?? null;
  }

  async #permit(action: Action): Promise<string[]> {
    const { harness, inbox, machines, settings } = this.#parts;
    const { session } = this;
    const { path: root, host } = this.#project;
    if (host !== null || !session || !this.#turn)
      throw new ReinsError('refused', 'No tool can be used here.');
    const ownFolder = harness.transcript?.root.inHome.split('/')[0] ?? '';
    const question = questionFor(action, { root, ownFolder, allowList: settings.require().assistant.allow });
    const answer = question && (await inbox.ask(session.id, question, this.#turn.signal));
    if (question && answer?.action !== 'approve')
      throw new ReinsError(
        'refused',
        `The user did not allow this${answer?.text ? `: ${answer.text}` : '.'}`,
      );
    return machines.local.enclosure({ folder: root });
  }

  #view(): Chat {
    return { ...this.#picture, sessionId: this.session?.id ?? null, isBusy: this.#turn !== undefined };
  }

  #announce(from = this.#picture.entries.length): void {
    const view = this.#view();
    this.#parts.feed.broadcast('chatChanged', {
      ...view,
      project: this.#project.id,
      from,
      entries: view.entries.slice(from),
    });
  }
}
