import {
  type Conversation,
  type HarnessRegistration,
  type Json,
  type Policy,
  whyUnavailable,
} from '@reins/harness-sdk';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import type { Settings } from '../../shared/settings.ts';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import { mcpEndpoint } from '../callbacks/endpoint.ts';
import { forwarder } from '../callbacks/forwarder.ts';
import type { Catalog, Installed } from '../catalog/catalog.ts';
import type { Accounts, SignIn } from '../credentials/accounts.ts';
import type { Keeper, KeeperPool } from '../keepers/keeper-pool.ts';
import type { Machines } from '../machines/machines.ts';
import type { Packs } from '../packs/packs.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { unstartedLaunch } from '../sessions/new-record.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionFolder } from '../sessions/session-folder.ts';
import { joinGuidance } from '../settings/layers.ts';
import type { LaunchRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { DataFolder } from '../system/data-folder.ts';
import { hashToken, newId, newToken } from '../system/tokens.ts';
import type { RemoteSessions } from '../tmux/remote-sessions.ts';
import { remoteSite } from '../tmux/remote-site.ts';
import type { Choices } from './choices.ts';
import { hasConversations } from './choose-conversation.ts';
import { transcriptFiles } from './find-saved.ts';
import { localSite } from './local-site.ts';
import { type LaunchPlan, planLaunch } from './plan.ts';
import type { Site } from './site.ts';
import { resolveStaging, type Staged } from './stage.ts';

export const DEFAULT_SIZE: TerminalSize = { cols: 120, rows: 36 };

const ATTACH_WAIT_MS = 10_000;

export interface LaunchSpec extends Choices {
  harness: HarnessRegistration;
  installed: Installed;
  settings: Settings;
  folder: SessionFolder;
  cwd: string;
  conversation: Conversation;
  policy: Policy;
  prompt?: string;
  consent?: string;
  drift?: string[];
  size?: TerminalSize;
}

/** A launch that has passed every check and changed nothing yet. */
export interface PreparedLaunch {
  spec: LaunchSpec;
  keeper: Keeper;
  site: Site;
  plan: LaunchPlan;
  staged: Staged;
  record: LaunchRecord;
  /** What goes before the program: its sandbox, if it has one. */
  wrapper: string[];
}

export interface LauncherParts {
  accounts: Accounts;
  catalog: Catalog;
  data: DataFolder;
  keepers: KeeperPool;
  machines: Machines;
  packs: Packs;
  remotes: RemoteSessions;
  sandboxes: Sandboxes;
  store: Store;
  /** The program starts only after this. `prompt` is the one on its command line. */
  beforeStart(session: Session, prompt: string | undefined): Promise<void>;
}

export class Launcher {
  readonly #parts: LauncherParts;

  constructor(parts: LauncherParts) {
    this.#parts = parts;
  }

  async prepare(spec: LaunchSpec): Promise<PreparedLaunch> {
    const { harness, settings, folder, conversation, cwd, installed } = spec;
    const { host } = installed.machine;
    if (spec.sandbox) await this.#parts.sandboxes.require(host);
    const site = host === null ? localSite(this.#parts.data) : remoteSite(host, this.#parts.remotes);
    const [keeper, { preflight, hooksProblem }, signIn] = await Promise.all([
      this.#parts.keepers.current(),
      this.#preflight(spec),
      this.#signIn(spec),
    ]);
    const sources =
      conversation.kind === 'fork' ? await transcriptFiles(harness, installed, cwd, conversation.from) : [];
    const { packs, copies } = this.#parts.packs.forLaunch();
    const id = newId();
    const token = newToken();
    const { options, extraArgs } = settings.harnesses[harness.id] ?? {};
    const wantsTools = whyUnavailable(harness, 'mcp', options) === undefined;
    const { callback, remote, ...folders } = await site.place({
      folder,
      launchId: id,
      harnessId: harness.id,
      wantsTools,
      keeper,
    });
    const plan = planLaunch(
      harness,
      {
        conversation,
        policy: spec.policy,
        model: spec.model ?? undefined,
        effort: spec.effort ?? undefined,
        role: spec.role ?? undefined,
        prompt: spec.prompt,
        options,
        extraArgs,
        guidance: joinGuidance(settings.guidance, spec.persona?.guidance),
        auth: signIn?.auth,
        packs,
        mcp: callback && 'url' in callback ? mcpEndpoint(callback.url) : undefined,
        hooks: hooksProblem === null ? forwarder : undefined,
        preflight,
      },
      {
        sessionId: folder.sessionId,
        token,
        cwd,
        ...folders,
        sourceTranscript: sources[0],
        userEnv: installed.env,
        secrets: signIn?.secrets ?? {},
      },
    );
    this.#requireConsent(spec);
    const staged = await resolveStaging(plan, installed.machine);
    const record: LaunchRecord = {
      ...unstartedLaunch(),
      id,
      phase: 'planned',
      keeper: keeper.name,
      remote,
      tokenHash: hashToken(token),
      awaitsFirstTurn: plan.promptToType === undefined && spec.prompt !== undefined,
      hasHooks: plan.hasHooks,
      hooksProblem,
      toolsProblem: callback && 'problem' in callback ? callback.problem : null,
      packs: harness.provider.packs ? copies : [],
      program: { file: installed.file, stamp: installed.stamp, version: installed.version },
      drift: spec.drift ?? [],
    };
    const urls = [callback && 'url' in callback ? callback.url : undefined, signIn?.auth.baseUrl];
    const wrapper = spec.sandbox
      ? this.#parts.sandboxes.forLaunch(
          { ...spec, kind: spec.sandbox },
          { ...folders, urls, variables: Object.keys(plan.env), readable: sources },
        )
      : [];
    return { spec, keeper, site, plan, staged, record, wrapper };
  }

  /** Starts a launch whose intent the session has recorded. */
  async start(session: Session, prepared: PreparedLaunch): Promise<void> {
    const { spec, keeper, site, plan, staged, record, wrapper } = prepared;
    const { harness, installed, folder } = spec;
    try {
      folder.create(record.id);
      await this.#parts.beforeStart(session, record.awaitsFirstTurn ? spec.prompt : undefined);
      session.record.launch.startedAt = Date.now();
      const terminal = await site.start(session, keeper, {
        staged,
        argv: [...wrapper, installed.file, ...installed.args, ...plan.args],
        inner: wrapper.length > 0 ? installed.file : undefined,
        cwd: spec.cwd,
        env: { ...installed.env, ...plan.env },
        size: spec.size ?? DEFAULT_SIZE,
        // An agent draws its own history again.
        reviveFrom: hasConversations(harness) ? undefined : folder.savedTerminalPath(),
      });
      session.adopt(keeper, terminal);
    } catch (error) {
      const message = `${harness.label} could not be started: ${messageOf(error)}`;
      // After a lost connection the process may be running, and only its keeper can say.
      if (!isDisconnection(error)) session.end({ reason: 'failed', message });
      throw new ReinsError('refused', message);
    }
    // A host tells the program's pid a moment later.
    await session.updated.until(() => session.facts?.remote?.link !== 'connecting', ATTACH_WAIT_MS);
  }

  /** An account is this machine's, and so is the variable that may hold its key. */
  async #signIn({ harness, account, settings, installed }: LaunchSpec): Promise<SignIn | undefined> {
    if (!account) return undefined;
    const { accounts, machines } = this.#parts;
    const { host } = installed.machine;
    const signIn = await accounts.signIn(harness, account, settings, machines.local.login.env);
    if (host === null || !signIn.auth.apiKey || named(settings.hosts, host)?.sendKeys) return signIn;
    throw new ReinsError(
      'refused',
      `The key of the account "${account}" has not been allowed onto ${host}. Use the CLI's own sign-in there, ` +
        `or turn on "sendKeys" for that host in Settings.`,
    );
  }

  async #preflight({
    harness,
    installed,
  }: LaunchSpec): Promise<{ preflight?: Json; hooksProblem: string | null }> {
    // A hook is a POSIX shell that waits on a FIFO.
    if (installed.machine.platform === 'win32' && harness.provider.hooks)
      return { hooksProblem: `${harness.label} runs without Reins's hooks on Windows.` };
    try {
      const probe = harness.provider.preflight?.(forwarder);
      return {
        preflight:
          probe &&
          (await this.#parts.catalog.on(installed.machine.host).preflight(harness, installed, probe)),
        hooksProblem: null,
      };
    } catch (error) {
      return {
        hooksProblem: `${harness.label} runs without Reins's hooks, because its check of them failed: ${messageOf(error)}.`,
      };
    }
  }

  /** Consent is bound to the exact words, so a change in what a mode grants asks again. */
  #requireConsent({ harness, policy, consent }: LaunchSpec): void {
    const words = harness.policies?.[policy]?.grantsMore;
    const key = `consent:${harness.id}:${policy}`;
    if (words === undefined || this.#parts.store.preference(key) === words) return;
    if (!consent?.includes(words)) throw new ReinsError('needs-consent', words);
    this.#parts.store.savePreference(key, words);
  }
}
