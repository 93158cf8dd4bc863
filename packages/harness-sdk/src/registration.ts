import type { Capability } from './capabilities.ts';
import type { InputAdapter, ObserveAdapter } from './observe.ts';
import type { Policy, PolicySupport } from './policy.ts';
import type { DiscoveryAdapter, Provider } from './provider.ts';
import type { ReplyAdapter } from './reply.ts';
import type { CliFolder, TranscriptAdapter } from './transcript.ts';

export const SCOPES = ['local', 'remote'] as const;
export type Scope = (typeof SCOPES)[number];

/** `resume` opens the CLI's own list of conversations. `unrestricted` starts with that policy. */
export type Posture = 'default' | 'resume' | 'unrestricted';

export interface Profile {
  /** The name given to `reins run`. It is unique across the roster. */
  readonly id: string;
  readonly label: string;
  readonly posture: Posture;
}

/** A glyph on a 24 by 24 grid, drawn with a round stroke 2 units wide. */
export interface Icon {
  readonly path: string;
  readonly color: string;
}

export interface Verification {
  /** Arguments that make the CLI print its version and exit. */
  readonly args: readonly string[];
  readonly installHint: string;
}

/** A switch in Settings, whose value the slots receive. */
export interface HarnessOption {
  readonly id: string;
  readonly label: string;
  readonly description: string;
  readonly default: boolean;
  /** Capabilities that are unavailable while the option is off. */
  readonly unlocks?: readonly Capability[];
}

/** What a CLI needs in a sandbox. No other harness's sandbox can read its `folders` or `files`. */
export interface SandboxNeeds {
  /** Where it keeps its state. */
  readonly folders: readonly CliFolder[];
  readonly files?: readonly CliFolder[];
  /** The starts of the names of its variables, which stay even if they hold a key. */
  readonly variables: readonly string[];
  /** Its vendor's hosts, for a limited network. */
  readonly domains: readonly string[];
  /** A variable that must name the temporary folder, for a CLI that ignores `TMPDIR`. */
  readonly tempVariable?: string;
}

/** Everything Reins knows about one CLI: data and pure functions. */
export interface HarnessRegistration {
  readonly id: string;
  readonly label: string;
  readonly icon: Icon;
  /** A program on the PATH, or the user's own shell. */
  readonly command: string | { readonly loginShell: true };
  readonly profiles: readonly Profile[];
  readonly defaultProfile: string;
  readonly supportedScopes: readonly Scope[];
  /** Without it, the host only checks that the command exists. */
  readonly verification?: Verification;
  readonly provider: Provider;
  /** The built-in assistant is made with this CLI's SDK, so the CLI can continue its conversations. */
  readonly sharesAssistant?: true;
  /** Written from the CLI's documentation, and never run against the real program. */
  readonly unverified?: true;
  /** Why the harness lacks a capability, for the user. */
  readonly unavailable?: Readonly<Partial<Record<Capability, string>>>;
  /** The CLI writes a transcript before the first turn, which it cannot resume. */
  readonly transcriptBeforeTurn?: true;
  /**
   * For a CLI that, as it starts, destroys the conversations in its folder that have had no turn. The host
   * refuses such a launch with the reason returned here.
   */
  endangersUnprompted?(options: Readonly<Record<string, boolean>>): string | undefined;

  /** The policies that the `policy` slot can state. A harness without that slot ranks as `unrestricted`. */
  readonly policies?: Readonly<Partial<Record<Policy, PolicySupport>>>;
  /** Suggestions for the launcher. Any other model name is accepted too. */
  readonly models?: readonly string[];
  readonly efforts?: readonly string[];
  readonly options?: readonly HarnessOption[];
  /**
   * The flags that users may add, and whether each takes a value. List none that widens the policy,
   * chooses a conversation or replaces what a slot passes.
   */
  readonly extraFlags?: Readonly<Record<string, 'switch' | 'value'>>;
  /** Variables by which this CLI marks its children. No launch of any harness inherits them. */
  readonly parentMarkers?: readonly string[];

  /** Without it, the CLI can write only to the project there. */
  readonly sandbox?: SandboxNeeds;

  readonly observe?: ObserveAdapter;
  readonly input?: InputAdapter;
  readonly reply?: ReplyAdapter;
  readonly transcript?: TranscriptAdapter;
  readonly discovery?: DiscoveryAdapter;
}
