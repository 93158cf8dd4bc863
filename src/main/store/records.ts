import type { Policy, Reading } from '@reins/harness-sdk';
import type { Goal } from '../../shared/goals.ts';
import type { SandboxKind, SessionEnd, SessionState } from '../../shared/model.ts';

/* These shapes are stored. Changing one takes a migration. */

/** Which of the CLI's own conversations a session is in. */
export interface ConversationRecord {
  /** Assigned by the host or reported by the session's own process. */
  id: string | null;
  /** When the session entered it. */
  since: number;
  /** It has had a turn, so a missing transcript means that something was lost. */
  saved: boolean;
  /** How it began, which is how it begins again if it ends before its first turn. */
  origin: { kind: 'new' | 'pick' } | { kind: 'fork'; from: string };
  /** The CLI's title has since shown another conversation, whose id starts like this. */
  switchedTo: string | null;
  /** Hooks were off, so a switch could have gone unseen. */
  unwatched: boolean;
}

/** A hook that waits for the user's decision. */
export interface WaitingHook {
  id: string;
  at: number;
  /** Its approval in the inbox. Without one, it is only to be let go. */
  item: string | null;
  /** The terminal asks too. */
  hasDialog: boolean;
  summary?: string;
}

/** What the hooks of one launch have said. */
interface HookRecord {
  heard: boolean;
  last: { reading: Reading; at: number } | null;
  prompts: number;
  /** The digest of the latest prompt. */
  lastPrompt: string | null;
  /** Its first words. */
  promptStart?: string;
  /** The answer in the session's folder is the one to that prompt. */
  answered: boolean;
  subagents: string[];
  /** Recent subagents, whose own conversations the CLI can show but a resume must not open. */
  seenSubagents: string[];
  waiting?: WaitingHook[];
  /** When a hook that held back its dialog was last let go. */
  handedOverAt?: number;
  policy: Policy | null;
}

/** Where a launch is on its host. This is enough to find it again, without the host's login shell. */
export interface RemoteLaunch {
  host: string;
  folder: string;
  /** The path of tmux, the name of its socket, and that of the launch's window. */
  tmux: string;
  server: string;
  window: string;
  /** The port there that leads to the MCP server, if the CLI was given one. */
  toolsPort: number | null;
}

/** The usage limit on which a launch's latest turn failed. */
export interface LimitRecord {
  text: string;
  /** The CLI's words for the reset time, and the moment that they mean. That is absent until they are read. */
  resets: string | null;
  resetsAt?: number | null;
  /** When the turn failed, and which it was. */
  at: number;
  turns: number;
  /** The CLI will go on by itself. */
  byCli: boolean;
  /** A continuation follows the reset. */
  planned: boolean;
  /** It has been sent, or the user has typed. */
  closed: boolean;
}

/** An agent's question, from its asking until the answer is on its way. */
export interface QuestionRecord {
  /** That of its inbox item. */
  key: string;
  text: string;
  /** `held`: the call still waits. `returned`: the answer is its result, which has not been seen to arrive. */
  stage: 'held' | 'open' | 'returned';
  answer?: string;
}

/** One run of the CLI. It is recorded as `planned` before anything is started. */
export interface LaunchRecord {
  id: string;
  phase: 'planned' | 'running' | 'stopping' | 'ended';
  /** The name of the keeper that holds its terminal. */
  keeper: string;
  remote: RemoteLaunch | null;
  tokenHash: string;
  startedAt: number;
  pid: number | null;
  /** It has shown some state, so an exit from now on is not a failure to start. */
  cameUp: boolean;
  /** It has a prompt on its command line, and has not been seen to take it. */
  awaitsFirstTurn: boolean;
  hasHooks: boolean;
  /** Why it runs without hooks, where that was known at launch. */
  hooksProblem: string | null;
  /** Why it cannot reach the MCP server. */
  toolsProblem: string | null;
  hooks: HookRecord;
  limit?: LimitRecord;
  /** Taken just before something that may start a turn. Without a commit, it says why there is none. */
  baseline?: { commit: string | null; problem: string | null; at: number; prompt?: string };
  /** The user has typed where that could have changed the CLI's mode. */
  steered?: boolean;
  /** The copies of packs that it was given, which are kept while it runs. */
  packs: string[];
  program: { file: string; stamp: string; version: string | null };
  /** The last that its folder was seen on while it ran. */
  branch: string | null;
  /** What had changed since the launch before it. */
  drift: string[];
  /** Set from the moment that the end is decided, which for a stop is before it happens. */
  end: SessionEnd | null;
}

export interface SessionRecord {
  id: string;
  projectId: string;
  harness: string;
  cwd: string;
  createdAt: number;
  /** The first that is set, in this order, is the session's title. */
  titles: { user?: string; agent?: string; terminal?: string; prompt?: string };
  model: string | null;
  effort: string | null;
  role: string | null;
  /** Null is the CLI's own sign-in. */
  account: string | null;
  /** As it was at the first launch, so that a resume does not depend on it still being in the settings. */
  persona: { name: string; guidance: string } | null;
  sandbox?: SandboxKind | undefined;
  /** The number of open findings in its record of checks. */
  findings?: number;
  goal?: Goal;
  isChat?: true;
  policy: Policy;
  /** The policy was the user's default, so narrowing the default narrows it too. */
  followsDefault: boolean;
  /** The agent that started it, which may have been removed since. */
  parent?: { id: string; depth: number };
  /** The sessions that it has started and the messages that it has sent, since the user last attended to it. */
  promptsGiven?: number;
  questions?: QuestionRecord[];
  /** Without it, the setting decides. */
  continueAfterLimit?: boolean;
  conversation: ConversationRecord;
  launch: LaunchRecord;
  state: SessionState;
  since: number;
  finishedAt: number | null;
}
