import { randomUUID } from 'node:crypto';
import type { Conversation, HarnessRegistration, Policy } from '@reins/harness-sdk';
import { type ApiInput, MAX_PROMPT_BYTES } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { SessionEnd } from '../../shared/model.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { ConversationAccounts } from '../credentials/conversation-accounts.ts';
import { choicesOf, choose, findPersona } from '../launch/choices.ts';
import {
  exactConversation,
  hasConversations,
  lastKnownConversation,
  newConversation,
  recordConversation,
} from '../launch/choose-conversation.ts';
import { savedConversations } from '../launch/find-saved.ts';
import type { Launcher, LaunchSpec } from '../launch/launcher.ts';
import { type PolicyChoice, resumePolicy } from '../launch/policy.ts';
import { launchIntents, neverCameUp } from '../ledger/launches.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Key, Operation } from '../ledger/operation.ts';
import type { Projects } from '../projects/projects.ts';
import type { Configuration } from '../settings/configuration.ts';
import { MAX_TITLE_LENGTH } from '../status/observer.ts';
import { plainLine } from '../status/plain-text.ts';
import type { SessionRecord } from '../store/records.ts';
import type { Env } from '../system/session-env.ts';
import { newId } from '../system/tokens.ts';
import { Turns } from '../system/turns.ts';
import type { WorktreeLaunches } from '../worktrees/launches.ts';
import { checkDrift } from './drift.ts';
import { newRecord, noLaunch } from './new-record.ts';
import { requireSafeStart } from './safe-start.ts';
import type { Session } from './session.ts';
import type { SessionList } from './session-list.ts';
import type { Supervisor } from './supervisor.ts';

export interface LifecycleParts {
  catalog: Catalog;
  configuration: Configuration;
  conversationAccounts: ConversationAccounts;
  launcher: Launcher;
  ledger: Ledger;
  projects: Projects;
  sessions: SessionList;
  supervisor: Supervisor;
  worktreeLaunches: WorktreeLaunches;
}

export interface OpenRequest extends Pick<LaunchSpec, 'harness' | 'cwd' | 'consent' | 'size' | 'sandbox'> {
  project: string;
  /** The CLI's own id of the conversation. */
  id: string;
  title: string;
  fork: boolean;
  variables?: Env;
}

type Source = { key?: Key } & Pick<SessionRecord, 'parent'>;

/** What the user can do with a session. Every check comes before the record, and the record before the process. */
export class Lifecycle {
  readonly #parts: LifecycleParts;
  readonly #keys = new Turns();

  constructor(parts: LifecycleParts) {
    this.#parts = parts;
  }

  /** With a key that has been used, it gives that launch's session. */
  async launch(input: ApiInput<'sessions.launch'>): Promise<Session> {
    // A launch that waits for its worktree may be taken up again after a crash.
    if (input.key === undefined)
      return input.worktree ? this.launch({ ...input, key: newId() }) : this.#launch(input);
    const { ledger, projects } = this.#parts;
    const { key: name, consent, size, variables, ...asked } = input;
    const key = { name, scope: '', input: { ...asked, project: projects.get(asked.project).id } };
    return this.#keys.take(name, async () => {
      const known = ledger.withKey('launch', key);
      return known ? this.#finish(known, { consent, size, variables }) : this.#launch(input, { key });
    });
  }

  /** For an agent that starts another, once it is known that it may. */
  launchChild(
    input: ApiInput<'sessions.launch'>,
    parent: SessionRecord['parent'],
    title: string,
  ): Promise<Session> {
    return this.#launch(input, { parent }, { agent: title });
  }

  /** Carries out a launch that a crash cut off before its CLI had come up, in the session that it made. */
  async #finish(
    { sessionId: id, detail }: Operation<'launch'>,
    how: Pick<ApiInput<'sessions.launch'>, 'consent' | 'size' | 'variables'>,
  ): Promise<Session> {
    const { ledger, sessions } = this.#parts;
    const session = sessions.get(id);
    const { tokenHash, end } = session.record.launch;
    if (tokenHash !== detail.tokenHash || end?.reason !== 'interrupted' || !neverCameUp(session))
      return session;
    for (const prompt of session.prompts) ledger.update(prompt, { detail: { launch: null } });
    return this.resume({ id, conversation: 'exact', ...how });
  }

  /** What a launch would be made with, as things stand. */
  async resolve(input: ApiInput<'sessions.launch'>) {
    const { harness, profile } = this.#parts.catalog.profile(await this.#profileFor(input));
    const prompt = input.prompt?.trim() ? input.prompt : undefined;
    if (prompt !== undefined && Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) {
      throw new ReinsError(
        'invalid',
        `The prompt is longer than ${MAX_PROMPT_BYTES} bytes. Refer to a file instead.`,
      );
    }
    const { projectId, ...ground } = await this.#ground(
      harness,
      input.project,
      input.cwd ?? '.',
      input.variables,
    );
    const spec = {
      ...ground,
      ...choose(harness, profile, input, ground.settings),
      conversation: profile.posture === 'resume' ? ({ kind: 'pick' } as const) : newConversation(),
      prompt,
      consent: input.consent,
      size: input.size,
    };
    return { projectId, profile: profile.id, spec };
  }

  /** Rejects if the launch would be refused, and starts nothing. */
  async rehearseLaunch(input: ApiInput<'sessions.launch'>) {
    const { launcher, sessions } = this.#parts;
    const { spec, ...rest } = await this.resolve(input);
    await launcher.prepare({ ...spec, folder: sessions.folderFor(newId()) });
    return { ...rest, ...spec };
  }

  /** Adds a session that has ended without having run, such as a launch that was refused while nobody watched. */
  addEnded(
    input: ApiInput<'sessions.launch'> & { profile: string; policy: Policy },
    end: SessionEnd,
    more: Partial<SessionRecord> = {},
  ): Session {
    const { catalog, projects, sessions } = this.#parts;
    const { harness } = catalog.profile(input.profile);
    const { id: projectId, path: cwd } = projects.get(input.project);
    const { policy, sandbox } = input;
    const choices = { model: null, effort: null, role: null, account: null, persona: null, sandbox };
    const spec = { ...choices, harness, cwd, policy, followsDefault: false, conversation: newConversation() };
    return sessions.add(
      { ...newRecord({ id: newId(), projectId, titles: {} }, spec, noLaunch(end)), ...more },
      [],
    );
  }

  async #launch(
    input: ApiInput<'sessions.launch'>,
    source: Source = {},
    titles: SessionRecord['titles'] = {},
  ): Promise<Session> {
    const { projectId, spec: resolved } = await this.resolve(input);
    const spec = { ...resolved, ...source };
    const { prompt } = spec;
    const { key } = source;
    const { worktree, consent, size, ...rest } = input;
    if (worktree === undefined || !key)
      return this.#create(
        projectId,
        { ...titles, prompt: prompt && plainLine(prompt, MAX_TITLE_LENGTH) },
        spec,
      );
    // No worktree is made for a launch that would be refused. Its set-up takes long, so the checks are then repeated.
    const { launcher, sessions, worktreeLaunches } = this.#parts;
    await launcher.prepare({ ...spec, folder: sessions.folderFor(newId()) });
    const waiting = { ...rest, worktree, project: projectId, key: key.name };
    return worktreeLaunches.launch(worktree, waiting, spec.cwd, (cwd) =>
      this.#launch({ ...rest, cwd, consent, size }, source),
    );
  }

  resume(input: ApiInput<'sessions.resume'>): Promise<Session> {
    const { sessions, launcher, supervisor } = this.#parts;
    const session = sessions.get(input.id);
    return session.inTurn(async () => {
      if (!sessions.has(session)) throw new ReinsError('not-found', 'The session has been removed.');
      if (session.isLive) throw new ReinsError('refused', `"${session.view.title}" is already running.`);
      const { record, folder } = session;
      const { ground, findSaved } = await this.#groundOf(session, input.variables);
      const { harness } = ground;
      const conversation = await {
        exact: () => exactConversation(harness, record.conversation, findSaved),
        'last-known': () => lastKnownConversation(harness, record.conversation, findSaved),
        pick: (): Conversation => ({ kind: 'pick' }),
        fresh: newConversation,
      }[input.conversation]();
      const choice = resumePolicy(harness, record, input.policy, ground.settings);
      const { consent, size } = input;
      const spec = { ...ground, ...choice, folder, conversation, consent, size };
      const prepared = await launcher.prepare({
        ...spec,
        drift: await checkDrift(record, spec, input.policy),
      });

      // A CLI can survive its keeper's crash, and would still be writing to the conversation.
      if (hasConversations(harness)) await supervisor.stop(session);
      await supervisor.clearHost(session);
      requireSafeStart(sessions, prepared.spec);
      folder.release(record.launch.id);
      session.change(() => {
        if (input.conversation === 'fresh' || input.conversation === 'pick')
          record.titles = { user: record.titles.user };
        record.conversation = recordConversation(harness, conversation, Date.now());
        Object.assign(record, choice, { cwd: spec.cwd, launch: prepared.record });
      }, launchIntents(prepared));
      await launcher.start(session, prepared);
      return session;
    });
  }

  async fork({ id, consent, size, variables }: ApiInput<'sessions.fork'>): Promise<Session> {
    const source = this.#parts.sessions.get(id);
    if (!source.harness?.provider.fork)
      throw new ReinsError('refused', `${source.label} cannot fork a conversation.`);
    const { ground, findSaved } = await this.#groundOf(source, variables);
    const { record } = source;
    const from = await exactConversation(ground.harness, record.conversation, findSaved);
    if (from.kind !== 'resume')
      throw new ReinsError('refused', `"${source.view.title}" has no turn to fork from yet.`);
    return this.#create(
      record.projectId,
      { agent: `${source.view.title} (fork)` },
      {
        ...ground,
        ...resumePolicy(ground.harness, record, undefined, ground.settings),
        conversation: { kind: 'fork', from: from.id, id: randomUUID() },
        consent,
        size,
      },
    );
  }

  /** Continues a conversation that no session holds, or forks any, with today's default policy. */
  async open(request: OpenRequest): Promise<Session> {
    const { harness, profile } = this.#parts.catalog.profile(request.harness.defaultProfile);
    const { projectId, ...ground } = await this.#ground(
      harness,
      request.project,
      request.cwd,
      request.variables,
    );
    const { id, consent, size, sandbox } = request;
    const account = this.#parts.conversationAccounts.of(harness.id, id);
    return this.#create(
      projectId,
      { prompt: plainLine(request.title, MAX_TITLE_LENGTH) },
      {
        ...ground,
        ...choose(harness, profile, { account, sandbox }, ground.settings),
        conversation: request.fork ? { kind: 'fork', from: id, id: randomUUID() } : { kind: 'resume', id },
        consent,
        size,
      },
    );
  }

  /** Rejects if the session could not be resumed in this project. Gives the CLI as it is installed there. */
  async rehearse(
    { record, folder }: Session,
    harness: HarnessRegistration,
    project: string,
    consent?: string,
  ) {
    const ground = await this.#ground(harness, project, '.');
    const choice = resumePolicy(harness, record, undefined, ground.settings);
    const conversation = newConversation();
    await this.#parts.launcher.prepare({
      ...ground,
      ...choicesOf(record),
      ...choice,
      folder,
      conversation,
      consent,
    });
    return ground.installed;
  }

  stop(session: Session, message?: string): Promise<void> {
    return session.inTurn(() => this.#parts.supervisor.stop(session, message));
  }

  remove(session: Session): Promise<void> {
    return session.inTurn(async () => {
      await this.#parts.supervisor.stopForGood(session);
      this.#parts.sessions.remove(session);
    });
  }

  async #profileFor({ profile, persona, project, variables }: ApiInput<'sessions.launch'>): Promise<string> {
    if (profile !== undefined) return profile;
    if (persona === undefined) throw new ReinsError('invalid', 'Name a profile or a persona.');
    const { catalog, configuration, projects } = this.#parts;
    const { harness } = findPersona(
      (await configuration.resolve(projects.get(project), variables)).settings,
      persona,
    );
    return catalog.find(harness)?.defaultProfile ?? harness;
  }

  /** What every launch stands on: today's settings, a folder inside the project, and an installed CLI. */
  async #ground(harness: HarnessRegistration, projectName: string, folder: string, variables?: Env) {
    const { catalog, configuration, projects } = this.#parts;
    const project = projects.get(projectName);
    if (!harness.supportedScopes.includes(project.host === null ? 'local' : 'remote')) {
      const where = project.host === null ? 'on this machine' : `on a remote host such as ${project.host}`;
      throw new ReinsError('refused', `Reins does not run ${harness.label} ${where}.`);
    }
    const cwd = await projects.confine(project, folder);
    const settingsNow = async () => (await configuration.resolve(project, variables)).settings;
    if ((await settingsNow()).harnesses[harness.id]?.enabled === false) {
      throw new ReinsError('refused', `${harness.label} is turned off in Settings.`);
    }
    const installed = await catalog.on(project.host).locate(harness);
    // Finding the CLI has waited for the login shell, whose variables are one of the layers.
    return { harness, settings: await settingsNow(), projectId: project.id, cwd, installed };
  }

  async #groundOf({ harness, record }: Session, variables?: Env) {
    if (!harness)
      throw new ReinsError('refused', `This release of Reins has no harness "${record.harness}".`);
    const ground = await this.#ground(harness, record.projectId, record.cwd, variables);
    return {
      ground: { ...ground, ...choicesOf(record) },
      findSaved: savedConversations(harness, ground.installed, ground.cwd),
    };
  }

  async #create(
    projectId: string,
    titles: SessionRecord['titles'],
    spec: Omit<LaunchSpec, 'folder'> & PolicyChoice & Source,
  ): Promise<Session> {
    const { sessions, launcher } = this.#parts;
    const id = newId();
    const prepared = await launcher.prepare({ ...spec, folder: sessions.folderFor(id) });
    requireSafeStart(sessions, spec);
    const record = newRecord({ id, projectId, titles }, spec, prepared.record);
    const session = sessions.add(record, launchIntents(prepared, spec.key));
    await session.inTurn(() => launcher.start(session, prepared));
    return session;
  }
}
