import type { Json } from './json.ts';
import type { Policy } from './policy.ts';
import type { Addition, PathHandle, SecretHandle, TemplateObject, Text } from './text.ts';
import type { CliFolder } from './transcript.ts';

/** What one slot adds to a launch. */
export interface Contribution {
  readonly args?: readonly Text[];
  readonly env?: Readonly<Record<string, Text | SecretHandle | Addition>>;
  /** Private files for the host to write, by the name given to `filePath`. */
  readonly files?: Readonly<Record<string, Text>>;
  /** Symbolic links in the launch's folder, by name. */
  readonly links?: Readonly<Record<string, PathHandle>>;
  /** Stand-ins for folders of the CLI's own, by their name in the launch's folder. */
  readonly overlays?: Readonly<Record<string, Overlay>>;
  /** Deep-merged with that of the other slots, then handed to the `config` slot. */
  readonly config?: TemplateObject;
}

/** A folder of links to the entries of one of the CLI's own, for a CLI whose settings have no per-launch layer. */
export interface Overlay {
  readonly of: CliFolder;
  /** JSON files that are copied instead of linked, with these values merged in. */
  readonly merge: Readonly<Record<string, TemplateObject>>;
  /** Folders to create in the original first. What the CLI creates in the overlay ends with the launch. */
  readonly folders?: readonly string[];
  /** Files that the CLI may create or replace, such as a login. They are saved to the original at the end. */
  readonly keep?: readonly string[];
}

/** A named account. It has a key, an address, or both. */
export interface Auth {
  readonly apiKey?: SecretHandle;
  readonly baseUrl?: string;
}

/** An installed pack. Its folder holds nothing but `skills/<name>/SKILL.md` and `agents/<name>.md`. */
export interface Pack {
  readonly name: string;
  readonly folder: PathHandle;
  /** Each is absent if the pack has none. */
  readonly skills?: PathHandle;
  readonly agents?: PathHandle;
}

/** Which conversation a launch opens. The host chooses every id. */
export type Conversation =
  | { readonly kind: 'new'; readonly id: string }
  | { readonly kind: 'resume'; readonly id: string }
  | { readonly kind: 'fork'; readonly from: string; readonly id: string }
  | { readonly kind: 'pick' };

export interface McpEndpoint {
  readonly name: string;
  readonly url: string;
  /** The variable that holds the bearer token. The host sets it. */
  readonly tokenEnv: string;
}

export interface HookForwarder {
  /**
   * The shell line that passes a hook's stdin to the host. It is the same in every launch and in any
   * shell, and always exits 0.
   */
  command(event: string): string;
  /**
   * The same, but the line then waits for the user, and prints what `reply.approval` makes of their decision.
   * It prints nothing if the request is left to the terminal.
   */
  decision(event: string): string;
  /** As `command`, but while the project has checks it waits for them, and prints what `reply.review` answers. */
  review(event: string): string;
  /** A line that reports nothing, and ends once no `decision` line of the launch is waiting. */
  readonly pause: string;
}

export interface SlotContext {
  readonly conversation: Conversation['kind'];
  /** The values of the registration's `options`. */
  readonly options: Readonly<Record<string, boolean>>;
  /** What the provider's `preflight` found, if it has one and it succeeded. */
  readonly preflight: Json | undefined;
}

type Slot<Input> = (input: Input, context: SlotContext) => Contribution;

/** A short run of the CLI itself, which the host limits in time and size. */
export interface Probe<Result> {
  readonly args: readonly string[];
  readonly stdin?: string;
  /** Called with the output so far, and once more if the CLI has `ended` well. A value ends the probe. */
  read(stdout: string, ended: boolean): Result | undefined;
}

/** Probes that list names for the launcher. They run in the user's home, never in a project. */
export interface DiscoveryAdapter {
  readonly models?: Probe<readonly string[]>;
  readonly roles?: Probe<readonly string[]>;
}

/**
 * Pure functions from host-validated inputs to parts of a launch. A harness fills the slots that its CLI
 * has a safe per-launch surface for, and leaves out the rest.
 */
export interface Provider {
  base?(context: SlotContext): Contribution;
  /** Starts a conversation under an id of the host's. Omit it where the CLI makes its own ids. */
  readonly create?: Slot<{ id: string }>;
  readonly resume?: Slot<{ id: string }>;
  /** `id` is for the copy. It counts only where `create` is present too. */
  readonly fork?: Slot<{ from: string; id: string }>;
  /** Opens the CLI's own list of conversations. */
  pick?(context: SlotContext): Contribution;
  readonly mcp?: Slot<McpEndpoint>;
  readonly guidance?: Slot<string>;
  readonly hooks?: Slot<HookForwarder>;
  readonly packs?: Slot<readonly Pack[]>;
  readonly auth?: Slot<Auth>;
  readonly model?: Slot<string>;
  readonly effort?: Slot<string>;
  /** One of the CLI's own named agents. */
  readonly role?: Slot<string>;
  readonly policy?: Slot<Policy>;
  /** Passes on the merged `config` of all earlier slots, for CLIs that honour only one such layer. */
  readonly config?: Slot<TemplateObject>;
  /** Used for new conversations only. Otherwise, and without it, the host types the prompt. */
  readonly prompt?: Slot<string>;
  /** Asks the CLI for something that the slots need. If it fails, the launch goes on without hooks. */
  preflight?(hooks: HookForwarder): Probe<Json>;
}
