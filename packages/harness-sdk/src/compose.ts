import { policiesOf } from './capabilities.ts';
import { extraArgsProblem } from './extra-args.ts';
import { type Json, type JsonObject, mergeObjects } from './json.ts';
import type { Policy } from './policy.ts';
import type { Contribution, Conversation, HookForwarder, McpEndpoint, SlotContext } from './provider.ts';
import type { HarnessRegistration } from './registration.ts';
import type { SecretHandle, Text } from './text.ts';

/** The one order in which slots are composed, for every harness and scope. */
export const SLOT_ORDER = [
  'base',
  'conversation',
  'mcp',
  'guidance',
  'hooks',
  'model',
  'effort',
  'policy',
  'config',
  'extraArgs',
  'prompt',
] as const;
type SlotName = (typeof SLOT_ORDER)[number];

export interface LaunchRequest {
  readonly conversation: Conversation;
  readonly policy: Policy;
  readonly options?: Readonly<Record<string, boolean>>;
  readonly preflight?: Json;
  /** Asked for by the user: a harness that lacks one of these refuses the launch. */
  readonly model?: string;
  readonly effort?: string;
  readonly prompt?: string;
  readonly extraArgs?: readonly string[];
  /** Offered by the host: a harness that lacks one of these goes without. */
  readonly mcp?: McpEndpoint;
  readonly guidance?: string;
  readonly hooks?: HookForwarder;
}

export interface ComposedLaunch {
  readonly args: readonly Text[];
  readonly env: Readonly<Record<string, Text | SecretHandle>>;
  readonly files: Readonly<Record<string, Text>>;
  /** What the hook forwarder prints for an event, with or without a running host. */
  readonly hookAnswers: Readonly<Record<string, JsonObject>>;
}

/** The request asks for something that the harness cannot do. The message is written for the user. */
export class UnsupportedRequest extends Error {}

export function composeLaunch(harness: HarnessRegistration, request: LaunchRequest): ComposedLaunch {
  const { provider } = harness;
  const defaults = Object.fromEntries((harness.options ?? []).map((option) => [option.id, option.default]));
  const context: SlotContext = {
    conversation: request.conversation.kind,
    options: { ...defaults, ...request.options },
    preflight: request.preflight,
  };
  const refuse = (what: string): never => {
    throw new UnsupportedRequest(`${harness.label} does not support ${what}.`);
  };
  const asked = (name: 'model' | 'effort' | 'prompt', value: string | undefined, what: string) =>
    value === undefined ? undefined : (provider[name]?.(value, context) ?? refuse(what));

  let config: JsonObject = {};
  const slots: Record<SlotName, () => Contribution | undefined> = {
    base: () => provider.base?.(context),
    conversation: () => {
      const { conversation } = request;
      switch (conversation.kind) {
        case 'new':
          return provider.create?.(conversation, context);
        case 'resume':
          return provider.resume?.(conversation, context) ?? refuse('resuming a conversation');
        case 'fork':
          return provider.fork?.(conversation, context) ?? refuse('forking a conversation');
        case 'pick':
          if (request.prompt !== undefined) refuse('a prompt while a conversation is being picked');
          return provider.pick?.(context) ?? refuse('picking a conversation');
      }
    },
    mcp: () => request.mcp && provider.mcp?.(request.mcp, context),
    guidance: () => (request.guidance ? provider.guidance?.(request.guidance, context) : undefined),
    hooks: () => request.hooks && provider.hooks?.(request.hooks, context),
    model: () => asked('model', request.model, 'choosing a model'),
    effort: () => {
      if (request.effort !== undefined && harness.efforts?.includes(request.effort) === false) {
        refuse(`the effort "${request.effort}". Choose from ${harness.efforts.join(', ')}`);
      }
      return asked('effort', request.effort, 'choosing an effort');
    },
    policy: () => {
      const supported = policiesOf(harness);
      if (!supported.includes(request.policy)) {
        refuse(`the policy "${request.policy}". Choose from ${supported.join(', ')}`);
      }
      return provider.policy?.(request.policy, context);
    },
    config: () => (Object.keys(config).length > 0 ? provider.config?.(config, context) : undefined),
    extraArgs: () => {
      const problem = extraArgsProblem(harness, request.extraArgs ?? []);
      if (problem) throw new UnsupportedRequest(problem);
      return { args: request.extraArgs };
    },
    prompt: () => asked('prompt', request.prompt, 'a first prompt'),
  };

  const args: Text[] = [];
  const env: Record<string, Text | SecretHandle> = {};
  const files: Record<string, Text> = {};
  for (const name of SLOT_ORDER) {
    const part = slots[name]();
    args.push(...(part?.args ?? []));
    Object.assign(env, part?.env);
    Object.assign(files, part?.files);
    if (part?.config) config = mergeObjects(config, part.config);
  }

  const viaHook =
    request.guidance && request.hooks && !provider.guidance
      ? harness.reply?.guidance(request.guidance)
      : undefined;
  return { args, env, files, hookAnswers: viaHook ? { [viaHook.event]: viaHook.answer } : {} };
}
