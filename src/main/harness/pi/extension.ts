import type { Decision, JsonObject, McpEndpoint, Policy } from '@reins/harness-sdk';

export interface Settings {
  readonly policy: Policy;
  /** The shell line for each event. */
  readonly hooks?: Readonly<Record<'session' | 'prompt' | 'permission' | 'edit' | 'stop', string>>;
  readonly mcp?: McpEndpoint;
  readonly guidance?: string;
  readonly account?: {
    readonly provider: string;
    readonly keyEnv?: string;
    readonly baseUrl?: string;
    readonly models?: readonly JsonObject[];
  };
}

interface Context {
  readonly cwd: string;
  readonly signal?: AbortSignal;
  readonly ui: { confirm(title: string, text: string, options: { signal?: AbortSignal }): Promise<boolean> };
  readonly sessionManager: { getSessionId(): string; getEntries(): readonly { type: string }[] };
  readonly modelRegistry: { runtime: { setRuntimeApiKey(provider: string, key: string): Promise<void> } };
}

interface Events {
  session_start: unknown;
  before_agent_start: { prompt: string; systemPromptOptions: { sections: Record<string, string> } };
  tool_call: { toolName: string; input: JsonObject };
  tool_result: { toolName: string; content: readonly JsonObject[] };
  agent_before_settle: { entries: readonly JsonObject[]; outcome?: string };
}

/** The part of Pi's extension API that is used here. */
interface Pi {
  on<Name extends keyof Events>(name: Name, handle: (event: Events[Name], context: Context) => unknown): void;
  registerMcpServer(name: string, config: JsonObject): void;
  registerProvider(name: string, config: JsonObject): void;
}

/** Runs inside Pi. Its source is written out as it stands, so it may use nothing from outside its own body. */
export function extension(pi: Pi, { policy, hooks, mcp, guidance, account }: Settings): void {
  const { execFile, spawnSync } = process.getBuiltinModule('node:child_process');
  const { lstatSync, realpathSync } = process.getBuiltinModule('node:fs');
  const paths = process.getBuiltinModule('node:path');
  const HOOK_LIMIT_MS = 5000;
  /** The calls that a `codemode` script makes come past the gate one by one. */
  const HARMLESS = ['read', 'grep', 'find', 'ls', 'tool_search', 'codemode'];

  // Waiting for the forwarder keeps the events in order.
  function report(event: 'session' | 'prompt', payload: JsonObject) {
    if (hooks)
      spawnSync('/bin/sh', ['-c', hooks[event]], { input: JSON.stringify(payload), timeout: HOOK_LIMIT_MS });
  }

  /** Resolves to the host's answer, if it gives one. */
  function askHost<Answer>(event: 'permission' | 'edit' | 'stop', payload: JsonObject, signal?: AbortSignal) {
    return new Promise<Answer | undefined>((resolve) => {
      if (!hooks) return resolve(undefined);
      execFile('/bin/sh', ['-c', hooks[event]], { signal }, (error, answer) =>
        resolve(!error && answer.endsWith('}') ? JSON.parse(answer) : undefined),
      )
        .stdin?.on('error', () => {})
        .end(JSON.stringify(payload));
    });
  }

  /** Asks in the terminal and in the inbox. The first answer takes the other question away. */
  function decide(question: string, call: JsonObject, { ui, signal }: Context): Promise<Decision> {
    const answered = new AbortController();
    const over = AbortSignal.any([answered.signal, ...(signal ? [signal] : [])]);
    return new Promise<Decision>((resolve) => {
      const refused = { approved: false, message: 'The user did not approve this.' } as const;
      ui.confirm(question, '', { signal: over }).then(
        (approved) => resolve(approved ? { approved } : refused),
        () => resolve(refused),
      );
      void askHost<Decision>('permission', call, over).then((answer) => answer && resolve(answer));
    }).finally(() => answered.abort());
  }

  function realPath(path: string): string {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
    return paths.join(realPath(paths.dirname(path)), paths.basename(path));
  }

  function isProjectFile(path: unknown, cwd: string): boolean {
    // Pi rewrites these forms, so they may not lead where they seem to.
    if (typeof path !== 'string' || /^([~@]|file:)|[^\S ]/.test(path)) return false;
    try {
      const inside = paths.relative(realPath(cwd), realPath(paths.resolve(cwd, path)));
      // What is written to Git's or Pi's own folder may be run later.
      return !inside.split(paths.sep).some((name) => /^\.(\.|git|pi)$/i.test(name));
    } catch {
      return false;
    }
  }

  if (mcp) {
    const headers = { Authorization: `Bearer $${mcp.tokenEnv}` };
    pi.registerMcpServer(mcp.name, { url: mcp.url, headers, exposure: 'direct' });
  }

  if (account) {
    const { provider, keyEnv, baseUrl, models } = account;
    const key = keyEnv && process.env[keyEnv];
    pi.registerProvider(provider, {
      // A local server wants no key, but Pi does.
      ...(models && { api: 'openai-completions', apiKey: 'none', models }),
      ...(key && { apiKey: `$${keyEnv}` }),
      ...(baseUrl && { baseUrl }),
    });
    // A stored login outranks a provider's key, and only a runtime key outranks that.
    if (key)
      pi.on('session_start', (_, { modelRegistry }) => modelRegistry.runtime.setRuntimeApiKey(provider, key));
  }

  pi.on('session_start', (_, { sessionManager }) => {
    const saved = sessionManager.getEntries().some(({ type }) => type === 'message');
    report('session', { id: sessionManager.getSessionId(), saved });
  });

  pi.on('before_agent_start', ({ prompt, systemPromptOptions }, { sessionManager }) => {
    // The flag for this would drop the user's APPEND_SYSTEM.md.
    if (guidance) systemPromptOptions.sections.reins = guidance;
    report('prompt', { id: sessionManager.getSessionId(), saved: true, prompt });
  });

  pi.on('tool_result', async ({ toolName, content }, { signal }) => {
    if (HARMLESS.includes(toolName)) return undefined;
    const told = await askHost<{ text: string }>('edit', {}, signal);
    return told && { content: [...content, { type: 'text', text: told.text }] };
  });

  pi.on('agent_before_settle', async ({ entries, outcome }, { signal }) => {
    if (outcome === 'aborted' || outcome === 'error') return undefined;
    const told = await askHost<{ text: string }>('stop', {}, signal);
    const message = told && {
      type: 'custom_message',
      customType: 'reins',
      content: told.text,
      display: true,
    };
    return message && { entries: [...entries, message], continue: true };
  });

  if (policy === 'unrestricted') return;
  let lastDialog: Promise<unknown> = Promise.resolve();
  pi.on('tool_call', async ({ toolName, input }, context) => {
    if (HARMLESS.includes(toolName) || (mcp && toolName.startsWith(`mcp__${mcp.name}__`))) return undefined;
    const isEdit = toolName === 'edit' || toolName === 'write';
    if (isEdit && policy === 'plan')
      return { block: true, reason: 'This session only plans. It changes no files.' };
    if (isEdit && policy === 'accept-edits' && isProjectFile(input.path, context.cwd)) return undefined;

    const subject = String((isEdit ? input.path : input.command) ?? JSON.stringify(input));
    // A control character could redraw the dialog and hide what is being approved.
    const question = `approve ${toolName}: ${subject}`.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
    // Pi shows one dialog at a time.
    const answer = lastDialog.then(() => decide(question, { tool: toolName, input }, context));
    lastDialog = answer.catch(() => {});
    const decision = await answer;
    return decision.approved ? undefined : { block: true, reason: decision.message };
  });
}
