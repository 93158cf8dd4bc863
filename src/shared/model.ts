import type { Capability, HarnessOption, Icon, Policy, Profile } from '@reins/harness-sdk';
import type { InstalledPack } from './config-api.ts';
import type { Goal } from './goals.ts';
import type { InboxCounts } from './inbox-api.ts';
import type { RemoteHost } from './remote-api.ts';
import type { Settings } from './settings.ts';
import type { Worktree } from './worktree-api.ts';

export const SESSION_STATES = [
  'starting',
  'working',
  'needs-you',
  'idle',
  'error',
  'limited',
  'unknown',
  'disconnected',
  'exited',
] as const;
export type SessionState = (typeof SESSION_STATES)[number];

export const SANDBOX_KINDS = ['open-network', 'limited-network'] as const;
export type SandboxKind = (typeof SANDBOX_KINDS)[number];

export interface Project {
  id: string;
  name: string;
  /** What the user would give to `ssh`, or null for this machine. */
  host: string | null;
  /** The folder's real path there. */
  path: string;
}

export interface Status {
  state: SessionState;
  /** The question, activity or error. It comes from the agent, so it is only ever shown as text. */
  detail: string | null;
  /** Which evidence decided the state. */
  evidence: 'report' | 'hook' | 'title' | 'screen' | 'question' | 'process' | 'none';
}

export interface SessionEnd {
  /** `interrupted` is a reboot or a keeper crash. `failed` is a launch that never got going. */
  reason: 'exited' | 'stopped' | 'interrupted' | 'failed';
  /** A sentence for the user. */
  message: string;
}

export interface SessionLimit {
  /** Null if the CLI does not say. */
  resetsAt: number | null;
  /** Who will have the agent go on after the reset, if anyone. */
  continuation: 'reins' | 'cli' | null;
}

export interface Session extends Status {
  id: string;
  projectId: string;
  harness: string;
  /** Null is this machine. `cwd` and `pid` are the host's. */
  host: string | null;
  cwd: string;
  title: string;
  branch: string | null;
  createdAt: number;
  /** When the state last changed. */
  since: number;
  /** When a turn last ran to its end, subagents included. */
  finishedAt: number | null;
  /** Why state or identity is detected less well than usual, such as hooks being turned off. */
  limitedDetection: string | null;
  /** Why the agent cannot reach the MCP server, such as a host that forbids forwarding. */
  toolsProblem: string | null;
  /** Prompts waiting in the input queue. */
  queued: number;
  /** Prompts that were still queued when it ended. They stay, and go only when the user releases them. */
  held: number;
  /** What had changed when it was last resumed, in sentences. */
  drift: string[];
  /** How many findings of checks its changes have introduced, and are not fixed. */
  findings: number;
  sandbox: SandboxKind | null;
  /** It is its project's chat with the assistant, and has a terminal only while the user continues it there. */
  isChat: boolean;
  /** The latest, which may be over. */
  goal: Goal | null;
  pid: number | null;
  nativeId: string | null;
  model: string | null;
  effort: string | null;
  role: string | null;
  /** Null is the CLI's own sign-in. */
  account: string | null;
  persona: string | null;
  policy: Policy;
  /** The agent that started it, which may have been removed since. */
  parentId: string | null;
  /** The usage limit on which its latest turn failed. */
  limit: SessionLimit | null;
  /** Null follows the setting. */
  continueAfterLimit: boolean | null;
  /** Set exactly when the state is `exited`. */
  end: SessionEnd | null;
}

export type Availability =
  | { status: 'checking' }
  | { status: 'ready'; path: string; version: string | null }
  | { status: 'missing' | 'broken'; message: string; installHint: string | null };

export interface Harness {
  id: string;
  label: string;
  icon: Icon;
  profiles: readonly Profile[];
  defaultProfile: string;
  capabilities: readonly Capability[];
  policies: readonly { policy: Policy; grantsMore: string | null }[];
  /** Every other capability, with the reason. */
  unavailable: readonly { capability: Capability; reason: string }[];
  /** Written from the CLI's documentation, and never run against the real program. */
  unverified: boolean;
  models: readonly string[];
  roles: readonly string[];
  discoveryProblem: string | null;
  efforts: readonly string[];
  options: readonly HarnessOption[];
  extraFlags: readonly string[];
  enabled: boolean;
  availability: Availability;
}

/** The reading of the login shell's environment, which finding the CLIs waits for. */
export type ShellEnvironment = { status: 'waiting' | 'ready' } | { status: 'failed'; message: string };

export interface HostState {
  version: string;
  projects: Project[];
  hosts: RemoteHost[];
  sessions: Session[];
  worktrees: Worktree[];
  inbox: InboxCounts;
  harnesses: Harness[];
  packs: InstalledPack[];
  environment: ShellEnvironment;
  /** While the file is broken, `settings` holds its last good content, and nothing can be launched. */
  settings: Settings;
  settingsFile: { path: string; error: string | null };
  /** Says that the database was found damaged, and where it is now. */
  damage: string | null;
}

/** `unconfirmed`: the text was typed, but nothing showed that the CLI took it. Only the user can have it typed again. */
export type Delivery =
  { outcome: 'delivered' } | { outcome: 'queued' | 'held' | 'unconfirmed' | 'withdrawn'; reason: string };
