import { isDeepStrictEqual } from 'node:util';
import {
  type AgentSession,
  createAgentSession,
  DefaultResourceLoader,
  getAgentDir,
  hasTrustRequiringProjectResources,
  ProjectTrustStore,
  SessionManager,
  SettingsManager,
} from '@earendil-works/pi-coding-agent';
import type { ChatEntry } from '../../../shared/assistant-api.ts';
import { messageOf, ReinsError } from '../../../shared/errors.ts';
import type { Conversation, TurnSetup, WorkerMethods } from '../protocol.ts';
import { entriesOf, type Message } from './entries.ts';
import { guard, guardedTools, type Host } from './guards.ts';
import { failureOf, openModel, textOf } from './models.ts';

/** A stream is shown this often. */
const SHOW_EVERY_MS = 40;
/** Nothing goes to a model unasked, and a failure is shown at once. */
const OVERRIDES = { cacheWarming: 'off', retry: { enabled: false, provider: { maxRetries: 0 } } } as const;

const cwd = process.cwd();
const isTrusted = (trusts: boolean | null) =>
  trusts ?? new ProjectTrustStore(getAgentDir()).get(cwd) === true;

function openConversation({ id, folder }: Conversation): SessionManager {
  const path = SessionManager.findById(cwd, id, folder);
  return path ? SessionManager.open(path, folder) : SessionManager.create(cwd, folder, { id });
}

/** One conversation of the SDK's, and the host's picture of it. */
export class Chat {
  readonly #host: Host;
  readonly #turn = { context: null as string | null, privacy: false };
  #open: { session: AgentSession; setup: TurnSetup } | undefined;
  #file: SessionManager | undefined;
  #streaming: Message | undefined;
  #shown: ChatEntry[] = [];
  #notices: string[] = [];
  #needsTrust = false;
  #isBusy = false;
  #isStopped = false;
  #showing: NodeJS.Timeout | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  read({ conversation, trustsProject }: WorkerMethods['read']['params']): void {
    if (!this.#isBusy && !isDeepStrictEqual(conversation, this.#open?.setup.conversation)) {
      this.#close();
      this.#file = openConversation(conversation);
    }
    this.#needsTrust = trustsProject === null && !isTrusted(null) && hasTrustRequiringProjectResources(cwd);
    this.#show();
  }

  async prompt({ setup, text, context }: WorkerMethods['prompt']['params']): Promise<string> {
    this.#isStopped = false;
    this.read(setup);
    this.#isBusy = true;
    try {
      const session =
        isDeepStrictEqual(setup, this.#open?.setup) && this.#open
          ? this.#open.session
          : await this.#start(setup);
      Object.assign(this.#turn, { context, privacy: setup.privacy });
      if (this.#isStopped) throw new ReinsError('refused', 'It was stopped before anything was sent.');
      const before = session.messages.at(-1);
      await session.prompt(text);
      const last = session.messages.at(-1);
      if (last === before || last?.role !== 'assistant') return '';
      if (last.stopReason === 'error' && !this.#isStopped) throw failureOf(last, setup.model);
      return textOf(last.content);
    } catch (error) {
      throw new ReinsError('refused', messageOf(error));
    } finally {
      this.#isBusy = false;
      this.#show();
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#open?.session.abort();
  }

  async #start(setup: TurnSetup): Promise<AgentSession> {
    const { conversation, hasTools, privacy, trustsProject } = setup;
    this.#close();
    const agentDir = getAgentDir();
    const settingsManager = SettingsManager.create(cwd, agentDir, {
      projectTrusted: isTrusted(trustsProject),
    });
    const resourceLoader = new DefaultResourceLoader({
      ...{ cwd, agentDir, settingsManager, noThemes: true },
      // An extension would act on this machine, which is not the project's.
      ...{ noExtensions: !hasTools, noSkills: !hasTools, noContextFiles: privacy || !hasTools },
      extensionFactories: [guard(this.#host, this.#turn)],
    });
    await resourceLoader.reload();
    settingsManager.applyOverrides(OVERRIDES);
    const { runtime: modelRuntime, model } = await openModel(setup.model);
    this.#file = openConversation(conversation);
    const { session, extensionsResult } = await createAgentSession({
      ...{ cwd, agentDir, settingsManager, resourceLoader, modelRuntime, model, sessionManager: this.#file },
      ...(hasTools ? { customTools: guardedTools(cwd, this.#host) } : { noTools: 'all' }),
    });
    this.#notices = extensionsResult.errors.map(
      ({ path, error }) => `The extension ${path} was left out: ${error}`,
    );
    await session.bindExtensions({});
    session.subscribe((event) => {
      if (event.type === 'message_update') this.#streaming = event.message;
      if (event.type === 'message_end') this.#streaming = undefined;
      this.#showing ??= setTimeout(() => this.#show(), SHOW_EVERY_MS);
    });
    this.#open = { session, setup };
    return session;
  }

  #close(): void {
    this.#open?.session.dispose();
    this.#open = undefined;
  }

  /** Sends the entries from the first that has changed. */
  #show(): void {
    clearTimeout(this.#showing);
    this.#showing = undefined;
    const stored =
      this.#file?.getBranch().flatMap((entry) => (entry.type === 'message' ? entry.message : [])) ?? [];
    const entries = entriesOf(this.#streaming ? [...stored, this.#streaming] : stored, this.#isBusy);
    const differs = entries.findIndex((entry, at) => !isDeepStrictEqual(entry, this.#shown[at]));
    const from = differs < 0 ? entries.length : differs;
    this.#shown = entries;
    this.#host.notify('show', {
      from,
      entries: entries.slice(from),
      notices: this.#notices,
      needsTrust: this.#needsTrust,
    });
  }
}
