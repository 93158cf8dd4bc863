import { POLICIES } from '@reins/harness-sdk';
import * as z from 'zod';
import { consent, id, method, path, prompt, size } from './api-method.ts';
import { ASSISTANT_API, type AssistantEvents } from './assistant-api.ts';
import { CHANGES_API, type ChangesEvents } from './changes-api.ts';
import { CHECKS_API, type ChecksEvents } from './checks-api.ts';
import { CONFIG_API, variables } from './config-api.ts';
import { GOALS_API, type GoalsEvents } from './goals-api.ts';
import { HISTORY_API, type HistoryEvents } from './history-api.ts';
import { INBOX_API, type InboxEvents } from './inbox-api.ts';
import { type Layout, layoutSchema } from './layout.ts';
import { LEDGER_API, type LedgerEvents } from './ledger-api.ts';
import {
  type Delivery,
  type HostState,
  type Project,
  SANDBOX_KINDS,
  SESSION_STATES,
  type Session,
} from './model.ts';
import { effortName, modelName } from './names.ts';
import { REMOTE_API, type RemoteEvents } from './remote-api.ts';
import { SCHEDULES_API, type SchedulesEvents } from './schedules-api.ts';
import type { TerminalFrame } from './terminal/stream.ts';
import { TERMINAL_API } from './terminal-api.ts';
import { WEB_API, type WebEvents } from './web-api.ts';
import { WORKTREE_API, WORKTREE_LAUNCH } from './worktree-api.ts';

export { MAX_PROMPT_BYTES } from './api-method.ts';

const MAX_INPUT_LENGTH = 8_000_000;
const MAX_WAIT_MS = 2 ** 31 - 1;

const title = z.string().trim().max(200);
const host = id.nullable().default(null);
/** A repeat with the same key and input does nothing new, and tells of the first call. Other input is refused. */
const key = id.optional();
const policy = z.enum(POLICIES);
/** Chosen by the caller, and unique within its connection. */
const view = z.int().nonnegative();

export const CORE_API = {
  /** Returns the whole state. From then on the connection receives every change as an event. */
  'state.watch': method<HostState>()({}),
  'state.get': method<HostState>()({}),

  'host.status': method<{
    pid: number;
    keeperPids: number[];
    kind: 'desktop' | 'windowless';
    home: string;
  }>()({}),
  /** Agents go on unless `stopAll` is set. */
  'host.quit': method()({ stopAll: z.boolean() }),

  /** Only with the desktop app: the system's folder dialog. */
  'desktop.pickFolder': method<string | null>()({}),
  'desktop.installCommand': method<{ path: string; isOnPath: boolean }>()({}),
  'desktop.show': method()({ project: id.optional() }),

  /** Reads the login shell's environment and looks for every CLI again. */
  'harnesses.refresh': method()({ host }),
  /** Asks a CLI for its models and roles, unless it has lately. The answer arrives as a change of state. */
  'harnesses.discover': method()({ harness: id, host, force: z.boolean().default(false) }),

  /** Completes a partly typed path, which may start with `~` or a connected `host:`, to folders. */
  'folders.complete': method<string[]>()({ path: z.string().max(4096) }),
  /** Takes a path or `host:path`. Returns the existing project if the folder is one already. */
  'projects.add': method<Project>()({ path, name: title.min(1).optional() }),
  'projects.rename': method()({ project: id, name: title.min(1) }),
  /** Refused while the project has sessions or worktrees. The folder is untouched. */
  'projects.remove': method()({ project: id }),
  /** The innermost project that holds a folder. */
  'projects.find': method<Project | null>()({ path }),

  'sessions.get': method<Session>()({ id }),
  'sessions.launch': method<Session>()({
    key,
    project: id,
    /** The default is that of the persona's harness. */
    profile: id.optional(),
    persona: id.optional(),
    /** Null is the CLI's own sign-in, even where there is a default account. */
    account: id.nullable().optional(),
    variables,
    /** A folder inside the project or one of its worktrees. The default is its root. */
    cwd: path.optional(),
    ...WORKTREE_LAUNCH,
    prompt: prompt.optional(),
    model: modelName.optional(),
    effort: effortName.optional(),
    role: modelName.optional(),
    sandbox: z.enum(SANDBOX_KINDS).optional(),
    policy: policy.optional(),
    consent,
    size: size.optional(),
  }),
  'sessions.resume': method<Session>()({
    id,
    /**
     * `last-known` answers `conversation-unclear`, and `pick` opens the CLI's own list instead. `fresh`
     * starts a new conversation in the same session.
     */
    conversation: z.enum(['exact', 'last-known', 'pick', 'fresh']).default('exact'),
    variables,
    policy: policy.optional(),
    consent,
    size: size.optional(),
  }),
  'sessions.fork': method<Session>()({ id, consent, variables, size: size.optional() }),
  /** Resolves once every process that the session started has ended. */
  'sessions.stop': method()({ id }),
  /** Stops the session and takes it off the list. The CLI's own transcript stays. */
  'sessions.remove': method()({ id }),
  /** An empty title goes back to the automatic one. */
  'sessions.rename': method()({ id, title }),
  /** `asTyped` lets the CLI read the text as one of its own commands. */
  'sessions.send': method<Delivery>()({ id, text: prompt, asTyped: z.boolean().default(false), key }),
  /** Whether the agent is told to go on once a usage limit resets. Null follows the setting. */
  'sessions.continueAfterLimit': method()({ id, choice: z.boolean().nullable() }),
  'sessions.read': method<string>()({ id, all: z.boolean().default(false) }),
  'sessions.wait': method<Session>()({
    id,
    states: z.array(z.enum(SESSION_STATES)).min(1),
    timeoutMs: z.number().min(0).max(MAX_WAIT_MS).optional(),
  }),

  /**
   * Frames follow as `terminal` events. An ended session gives one snapshot, of its last screen. Without
   * `scrollback`, a running one's snapshots hold only the screen.
   */
  'terminal.attach': method()({ id, view, scrollback: z.boolean().default(true) }),
  'terminal.detach': method()({ view }),
  /** The view has parsed every frame up to `seq`. A view that stops saying so is skipped ahead. */
  'terminal.ack': method()({ view, seq: z.int().nonnegative() }),
  /** With `binary`, each character is one byte. */
  'terminal.input': method()({
    view,
    data: z.string().max(MAX_INPUT_LENGTH),
    binary: z.boolean().optional(),
  }),
  'terminal.resize': method()({ view, size }),
  'terminal.focus': method()({ view, focused: z.boolean() }),
  /** The theme now on show, which terminals report to programs that ask. */
  'terminal.theme': method()({ scheme: z.enum(['light', 'dark']) }),

  /** The desktop app and the browser each have their own layout. */
  'layout.get': method<Layout | null>()({}),
  'layout.set': method()({ layout: layoutSchema }),
};

/**
 * Every call that the window, a browser or the `reins` command can make. A session is named by its id or
 * a unique start of it, and a project by its id or name.
 */
export const API = {
  ...CORE_API,
  ...ASSISTANT_API,
  ...CHANGES_API,
  ...CHECKS_API,
  ...CONFIG_API,
  ...GOALS_API,
  ...SCHEDULES_API,
  ...WEB_API,
  ...HISTORY_API,
  ...INBOX_API,
  ...LEDGER_API,
  ...REMOTE_API,
  ...TERMINAL_API,
  ...WORKTREE_API,
};

export type ApiName = keyof typeof API;
/** A call's input once it has been checked. */
export type ApiInput<Name extends ApiName> = z.output<(typeof API)[Name]['input']>;
export type ApiMethods = {
  [Name in ApiName]: { params: z.input<(typeof API)[Name]['input']>; result: (typeof API)[Name]['result'] };
};

export interface ApiEvents
  extends ChangesEvents,
    ChecksEvents,
    GoalsEvents,
    SchedulesEvents,
    AssistantEvents,
    WebEvents,
    InboxEvents,
    HistoryEvents,
    LedgerEvents,
    RemoteEvents {
  /** The parts of the state that changed, other than sessions. */
  state: Partial<Omit<HostState, 'sessions'>>;
  /** A new or changed session. */
  session: Session;
  sessionRemoved: { id: string };
  terminal: { view: number; frame: TerminalFrame };
  /** From the desktop app's menu, tray or notifications, or from `reins <path>`. */
  command: {
    name:
      | 'new-session'
      | 'add-project'
      | 'palette'
      | 'settings'
      | 'stop-all-and-quit'
      | 'inbox'
      | 'board'
      | 'show-session';
    project?: string;
    session?: string;
  };
}
