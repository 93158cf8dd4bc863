import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Conversation, HarnessRegistration, Json, Policy } from '@reins/harness-sdk';
import { isDisconnection, messageOf, ReinsError } from '../../shared/errors.ts';
import type { Settings } from '../../shared/settings.ts';
import type { TerminalSize } from '../../shared/terminal/stream.ts';
import { mcpEndpoint } from '../callbacks/endpoint.ts';
import { forwarder } from '../callbacks/forwarder.ts';
import type { Catalog, Installed } from '../catalog/catalog.ts';
import type { Accounts } from '../credentials/accounts.ts';
import type { Keeper, KeeperPool } from '../keepers/keeper-pool.ts';
import type { Packs } from '../packs/packs.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionFolder } from '../sessions/session-folder.ts';
import { joinGuidance } from '../settings/layers.ts';
import type { LaunchRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { DataFolder } from '../system/data-folder.ts';
import { hashToken, newId, newToken } from '../system/tokens.ts';
import type { Choices } from './choices.ts';
import { hasConversations } from './choose-conversation.ts';
import { transcriptFiles } from './find-saved.ts';
import { type LaunchPlan, planLaunch } from './plan.ts';
import { stage } from './stage.ts';

const DEFAULT_SIZE: TerminalSize = { cols: 120, rows: 36 };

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
  size?: TerminalSize;
}

/** A launch that has passed every check and changed nothing yet. */
export interface PreparedLaunch {
  spec: LaunchSpec;
  keeper: Keeper;
  plan: LaunchPlan;
  record: LaunchRecord;
}

export interface LauncherParts {
  accounts: Accounts;
  catalog: Catalog;
  data: DataFolder;
  keepers: KeeperPool;
  packs: Packs;
  store: Store;
}

export class Launcher {
  readonly #parts: LauncherParts;

  constructor(parts: LauncherParts) {
    this.#parts = parts;
  }

  async prepare(spec: LaunchSpec): Promise<PreparedLaunch> {
    const { harness, settings, folder, conversation, cwd, installed, account } = spec;
    if (!harness.supportedScopes.includes('local')) {
      throw new ReinsError('refused', `${harness.label} cannot run on this machine.`);
    }
    const [keeper, { preflight, hooksProblem }, signIn] = await Promise.all([
      this.#parts.keepers.current(),
      this.#preflight(spec),
      account ? this.#parts.accounts.signIn(harness, account, settings, installed.env) : undefined,
    ]);
    const sources =
      conversation.kind === 'fork'
        ? await transcriptFiles(harness, installed.env, cwd, conversation.from)
        : [];
    const { packs, copies } = this.#parts.packs.forLaunch();
    const id = newId();
    const token = newToken();
    const plan = planLaunch(
      harness,
      {
        conversation,
        policy: spec.policy,
        model: spec.model ?? undefined,
        effort: spec.effort ?? undefined,
        role: spec.role ?? undefined,
        prompt: spec.prompt,
        options: settings.harnesses[harness.id]?.options,
        extraArgs: settings.harnesses[harness.id]?.extraArgs,
        guidance: joinGuidance(settings.guidance, spec.persona?.guidance),
        auth: signIn?.auth,
        packs,
        mcp: mcpEndpoint(keeper.callbackUrl),
        hooks: hooksProblem === null ? forwarder : undefined,
        preflight,
      },
      {
        sessionId: folder.sessionId,
        token,
        cwd,
        folder: folder.launch(id),
        dataFolder: join(this.#parts.data.harnesses, harness.id),
        packsFolder: this.#parts.data.packs,
        sourceTranscript: sources[0],
        userEnv: installed.env,
        secrets: signIn?.secrets ?? {},
      },
    );
    this.#requireConsent(spec);
    const record: LaunchRecord = {
      id,
      phase: 'planned',
      keeper: keeper.name,
      tokenHash: hashToken(token),
      startedAt: Date.now(),
      pid: null,
      cameUp: false,
      firstPrompt: plan.promptToType === undefined ? (spec.prompt ?? null) : null,
      hasHooks: plan.hasHooks,
      hooksProblem,
      packs: harness.provider.packs ? copies : [],
      hooks: { heard: false, last: null, prompts: 0, subagents: [], seenSubagents: [], policy: null },
      queue:
        plan.promptToType === undefined ? [] : [{ text: plan.promptToType, asTyped: false, typing: false }],
      unconfirmed: [],
      end: null,
    };
    return { spec, keeper, plan, record };
  }

  /** Starts a launch whose intent the session has recorded. */
  async start(session: Session, { spec, keeper, plan, record }: PreparedLaunch): Promise<void> {
    const { harness, installed, folder } = spec;
    try {
      folder.create(record.id);
      mkdirSync(join(this.#parts.data.harnesses, harness.id), { recursive: true, mode: 0o700 });
      stage(plan);
      const terminal = await keeper.rpc.call('spawn', {
        id: record.id,
        file: installed.file,
        args: [...installed.args, ...plan.args],
        cwd: spec.cwd,
        env: { ...installed.env, ...plan.env },
        size: spec.size ?? DEFAULT_SIZE,
        folder: folder.path,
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
  }

  async #preflight({
    harness,
    installed,
  }: LaunchSpec): Promise<{ preflight?: Json; hooksProblem: string | null }> {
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
    if (consent !== words) throw new ReinsError('needs-consent', words);
    this.#parts.store.savePreference(key, words);
  }
}
