import type { JsonObject, Policy } from '@reins/harness-sdk';

type Action = 'allow' | 'ask' | 'deny';
/** By tool and then by pattern, both with wildcards. The last rule that matches decides. */
type Rules = Record<string, Action | Record<string, Action>>;

declare const Bun: { YAML: { parse(text: string): JsonObject | null } };

/** The part of OpenCode's config that is used here, with all its layers merged. */
interface Config {
  permission?: Rules;
  agent?: Record<string, { permission?: Rules; options?: object; disable?: boolean }>;
  default_agent?: string;
  mcp?: Record<string, unknown>;
  skills?: { paths?: string[] };
}

export interface ServerSettings {
  readonly policy: Policy;
  /** The rule that denies every tool until this plugin has removed it. */
  readonly lock: string;
  /** A variable that is meant for OpenCode's start, and not for what the agent runs. */
  readonly startupEnv: string;
  readonly mcpName?: string;
  readonly skills?: readonly string[];
  readonly agents?: readonly { readonly pack: string; readonly folder: string }[];
  readonly effort?: string;
  /** The shell line to run after an edit. It prints what the agent should be told. */
  readonly review?: string;
}

/**
 * Runs inside OpenCode's server, where it sees the user's rules and so can narrow them without losing any. Its
 * source is written out as it stands, so it may use nothing from outside its own body.
 */
export async function serverPlugin(_context: unknown, settings: ServerSettings) {
  const { policy, lock, mcpName, skills, effort, review } = settings;
  const HARMLESS = /^(read|glob|grep|list|lsp|skill|task|todowrite|question|plan_enter|plan_exit)$/;
  delete process.env[settings.startupEnv];

  /** Turns allowing into asking. With `keepsNamed`, a command or path that the user allowed by name stays allowed. */
  function narrow(rules: Rules, keepsNamed: boolean): Rules {
    const entries = Object.entries(rules).flatMap(([tool, rule]) => {
      // Without it, the defaults and the rules of `gate` decide.
      if (tool === lock || (tool === '*' && rule === 'allow')) return [];
      if (HARMLESS.test(tool) || (tool === 'edit' && policy === 'accept-edits')) return [[tool, rule]];
      // Some tools take no patterns, and OpenCode does not start if they are given any.
      if (typeof rule === 'string') return [[tool, rule === 'allow' ? 'ask' : rule]];
      const patterns = Object.entries(rule).map(([pattern, action]) => {
        const isKept = action !== 'allow' || (keepsNamed && /[^*?\s]/.test(pattern));
        return [pattern, isKept ? action : 'ask'];
      });
      return [[tool, Object.fromEntries(patterns)]];
    });
    return Object.fromEntries(entries);
  }

  /** The keys end in `**` so that none takes the place, or the position, of one of the user's. */
  function gate(config: Config) {
    const servers = Object.keys(config.mcp ?? {}).filter((name) => name !== mcpName);
    const tools = [
      'bash',
      'webfetch',
      'websearch',
      ...servers.map((name) => `${name.replace(/[^\w-]/g, '_')}_`),
    ];
    if (policy === 'ask') tools.push('edit');
    const asks: Rules = Object.fromEntries(tools.map((tool) => [`${tool}**`, 'ask']));
    const noEdits: Rules = { 'edit**': 'deny' };
    const last = policy === 'plan' ? noEdits : {};
    config.permission = { ...asks, ...narrow(config.permission ?? {}, policy !== 'plan'), ...last };

    // The lock alone must not turn a misspelt role into an agent.
    const defined = Object.entries(config.agent ?? {}).filter(
      ([, { permission, options, ...rest }]) =>
        Object.keys({ ...permission, ...options, ...rest }).join() !== lock,
    );
    // An agent's rules come after the global ones, so each needs narrowing too.
    const agents = { plan: {}, explore: {}, ...Object.fromEntries(defined) } as NonNullable<Config['agent']>;
    for (const [name, agent] of Object.entries(agents)) {
      // These two are read-only by rules that come before the global ones.
      const first = policy === 'ask' && (name === 'plan' || name === 'explore') ? noEdits : {};
      agent.permission = { ...first, ...narrow(agent.permission ?? {}, false), ...last };
    }
    config.agent = agents;
    if (policy === 'plan' && !agents.plan?.disable) config.default_agent = 'plan';
  }

  /** Packs hold agents in a format that OpenCode would reject, so it gets what it can use of each. */
  function packAgent(text: string) {
    const [, front = '', prompt = text] = /^---\n(.*?)\n---\n(.*)$/s.exec(text) ?? [];
    const { description, tools, disallowedTools } = Bun.YAML.parse(front) ?? {};
    const names = (list: unknown, tool: string) =>
      new RegExp(`\\b(${tool === 'edit' ? 'edit|write' : tool})\\b`, 'i').test(String(list));
    const withheld = ['bash', 'edit', 'webfetch', 'websearch'].filter(
      (tool) => (tools && !names(tools, tool)) || names(disallowedTools, tool),
    );
    const permission: Rules = Object.fromEntries(withheld.map((tool) => [tool, 'deny']));
    return { mode: 'subagent', description, prompt, permission };
  }

  function addPackAgents(config: Config) {
    const { readdirSync, readFileSync } = process.getBuiltinModule('node:fs');
    for (const { pack, folder } of settings.agents ?? []) {
      for (const file of readdirSync(folder)) {
        const agent = packAgent(readFileSync(`${folder}/${file}`, 'utf8'));
        config.agent = { [`${pack}:${file.replace(/\.md$/, '')}`]: agent, ...config.agent };
      }
    }
  }

  let isFirstPrompt = true;
  return {
    async config(config: Config) {
      // A list in another layer of config would replace the user's.
      if (skills) config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), ...skills] };
      addPackAgents(config);
      if (policy !== 'unrestricted') gate(config);
    },

    async 'tool.execute.after'({ tool }: { tool: string }, result: { output?: string }) {
      if (!review || HARMLESS.test(tool) || result.output === undefined) return;
      const { execFile } = process.getBuiltinModule('node:child_process');
      const answer = await new Promise<string>((resolve) =>
        execFile('/bin/sh', ['-c', review], (_, printed) => resolve(printed))
          .stdin?.on('error', () => {})
          .end('{}'),
      );
      if (answer.endsWith('}')) result.output += `\n\n${JSON.parse(answer).text}`;
    },

    // OpenCode remembers the last variant, which the launch overrules. Later the user may choose another.
    async 'chat.message'(_input: unknown, { message }: { message: { model: { variant?: string } } }) {
      if (effort && (isFirstPrompt || !message.model.variant)) message.model.variant = effort;
      isFirstPrompt = false;
    },
  };
}
