import { type Capability, type Options, optionsOf, policiesOf, whyUnavailable } from './capabilities.ts';
import { extraArgsProblem } from './extra-args.ts';
import { type Json, type JsonObject, mergeObjects } from './json.ts';
import type { Policy } from './policy.ts';
import type {
  Auth,
  Contribution,
  Conversation,
  HookForwarder,
  McpEndpoint,
  Pack,
  SlotContext,
} from './provider.ts';
import type { HarnessRegistration } from './registration.ts';
import type { TemplateObject } from './text.ts';

/** The one order in which slots are composed, for every harness and scope. */
export const SLOT_ORDER = [
  'base',
  'conversation',
  'mcp',
  'guidance',
  'hooks',
  'packs',
  'auth',
  'model',
  'effort',
  'role',
  'policy',
  'config',
  'extraArgs',
  'prompt',
] as const;
type SlotName = (typeof SLOT_ORDER)[number];

export interface LaunchRequest {
  readonly conversation: Conversation;
  readonly policy: Policy;
  readonly options?: Options;
  readonly preflight?: Json;
  /** Asked for by the user: a harness that lacks one of these refuses the launch. */
  readonly auth?: Auth;
  readonly model?: string;
  readonly effort?: string;
  readonly role?: string;
  readonly prompt?: string;
  readonly extraArgs?: readonly string[];
  /** Offered by the host: a harness that lacks one of these goes without. */
  readonly mcp?: McpEndpoint;
  readonly guidance?: string;
  readonly hooks?: HookForwarder;
  readonly packs?: readonly Pack[];
}

export interface ComposedLaunch extends Required<Omit<Contribution, 'config'>> {
  /** What the hook forwarder prints for an event, with or without a running host. */
  readonly hookAnswers: Readonly<Record<string, JsonObject>>;
  readonly hasHooks: boolean;
  /** The first prompt, if the CLI takes none at launch and the host must type it. */
  readonly promptToType: string | undefined;
}

/** The request asks for something that the harness cannot do. The message is written for the user. */
export class UnsupportedRequest extends Error {}

export function composeLaunch(harness: HarnessRegistration, request: LaunchRequest): ComposedLaunch {
  const { provider } = harness;
  const { conversation } = request;
  const context: SlotContext = {
    conversation: conversation.kind,
    options: optionsOf(harness, request.options),
    preflight: request.preflight,
  };
  const refuse = (what: string, why = ''): never => {
    throw new UnsupportedRequest(`${harness.label} does not support ${what}. ${why}`.trim());
  };
  const asked = <Value>(capability: Capability, what: string, value: Value | undefined) => {
    const why = value === undefined ? undefined : whyUnavailable(harness, capability, request.options);
    return why === undefined ? value : refuse(what, why);
  };
  const offered = <Value>(capability: Capability, value: Value | undefined) =>
    whyUnavailable(harness, capability, request.options) === undefined ? value : undefined;
  const fill = <Value>(
    slot: ((value: Value, context: SlotContext) => Contribution) | undefined,
    value?: Value,
  ) => (value === undefined ? undefined : slot?.(value, context));

  const prompt = asked('prompt', 'a first prompt', request.prompt);
  const hooks = offered('hooks', request.hooks);
  const guidance = offered('guidance', request.guidance || undefined);
  // Some CLIs lose a prompt, or the conversation itself, when it comes with a resume.
  const promptInArgs = provider.prompt !== undefined && conversation.kind === 'new';

  let config: TemplateObject = {};
  const slots: Record<SlotName, () => Contribution | undefined> = {
    base: () => provider.base?.(context),
    conversation: () => {
      switch (conversation.kind) {
        case 'new':
          return fill(provider.create, conversation);
        case 'resume':
          return fill(provider.resume, asked('resume', 'resuming a conversation', conversation));
        case 'fork':
          return fill(provider.fork, asked('fork', 'forking a conversation', conversation));
        case 'pick':
          if (prompt !== undefined) refuse('a prompt while a conversation is being picked');
          return provider.pick?.(context) ?? refuse('picking a conversation');
      }
    },
    mcp: () => fill(provider.mcp, offered('mcp', request.mcp)),
    guidance: () => fill(provider.guidance, guidance),
    hooks: () => fill(provider.hooks, hooks),
    packs: () => fill(provider.packs, offered('packs', request.packs?.length ? request.packs : undefined)),
    auth: () => fill(provider.auth, asked('auth', 'accounts', request.auth)),
    model: () => fill(provider.model, asked('model', 'choosing a model', request.model)),
    effort: () => {
      const effort = asked('effort', 'choosing an effort', request.effort);
      if (effort !== undefined && harness.efforts?.includes(effort) === false) {
        refuse(`the effort "${effort}"`, `Choose from ${harness.efforts.join(', ')}.`);
      }
      return fill(provider.effort, effort);
    },
    role: () => fill(provider.role, asked('role', 'choosing a role', request.role)),
    policy: () => {
      const supported = policiesOf(harness);
      if (!supported.includes(request.policy)) {
        refuse(`the policy "${request.policy}"`, `Choose from ${supported.join(', ')}.`);
      }
      return fill(provider.policy, request.policy);
    },
    config: () => fill(provider.config, Object.keys(config).length > 0 ? config : undefined),
    extraArgs: () => {
      const problem = extraArgsProblem(harness, request.extraArgs ?? []);
      if (problem) throw new UnsupportedRequest(problem);
      return { args: request.extraArgs };
    },
    prompt: () => fill(provider.prompt, promptInArgs ? prompt : undefined),
  };

  const parts = SLOT_ORDER.map((name) => {
    const part = slots[name]() ?? {};
    if (part.config) config = mergeObjects(config, part.config);
    return part;
  });
  const viaHook = guidance && hooks && !provider.guidance ? harness.reply?.guidance?.(guidance) : undefined;
  const approval = offered('approvals', harness.reply?.approval);
  const asksInbox = approval !== undefined && !approval.exceptUnder?.includes(request.policy);
  // A hook that has its answer does not wait for one.
  const undecided = asksInbox ? undefined : hooks && harness.reply?.approval;
  return {
    args: parts.flatMap((part) => part.args ?? []),
    env: Object.assign({}, ...parts.map((part) => part.env)),
    files: Object.assign({}, ...parts.map((part) => part.files)),
    links: Object.assign({}, ...parts.map((part) => part.links)),
    overlays: Object.assign({}, ...parts.map((part) => part.overlays)),
    hookAnswers: {
      ...(viaHook && { [viaHook.event]: viaHook.answer }),
      ...(undecided && { [undecided.event]: {} }),
    },
    hasHooks: hooks !== undefined,
    promptToType: promptInArgs ? undefined : prompt,
  };
}
