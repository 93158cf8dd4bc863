import { constants } from 'node:fs';
import { access, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import {
  createBashToolDefinition,
  createEditToolDefinition,
  createLocalBashOperations,
  createWriteToolDefinition,
  type ExtensionFactory,
  type ToolDefinition,
} from '@earendil-works/pi-coding-agent';
import { messageOf } from '../../../shared/errors.ts';
import type { RpcClient } from '../../../shared/rpc.ts';
import { quoteWord } from '../../../shared/shell-words.ts';
import type { HostMethods } from '../protocol.ts';

export type Host = RpcClient<HostMethods, object>;

/** These ask for themselves, or only read. */
const OWN_TOOLS = ['read', 'write', 'edit', 'bash'];

/** The SDK's tools. Each asks the host at the last moment, with the very path or command that it is about to use. */
export function guardedTools(cwd: string, host: Host): ToolDefinition[] {
  const local = createLocalBashOperations();
  async function write(path: string, content: string): Promise<void> {
    await host.call('permit', { kind: 'write', path, content });
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
  const exec: typeof local.exec = async (command, folder, options) => {
    const sandbox = await host.call('permit', { kind: 'bash', command });
    const line = sandbox.length > 0 ? [...sandbox, 'bash', '-c', command].map(quoteWord).join(' ') : command;
    return local.exec(line, folder, options);
  };
  return [
    createBashToolDefinition(cwd, { operations: { exec } }),
    // Its folders are made only once the write is allowed.
    createWriteToolDefinition(cwd, { operations: { writeFile: write, mkdir: async () => {} } }),
    createEditToolDefinition(cwd, {
      operations: {
        writeFile: write,
        readFile: (path) => readFile(path),
        access: (path) => access(path, constants.R_OK | constants.W_OK),
      },
    }),
  ] as unknown as ToolDefinition[];
}

interface Turn {
  /** It goes with the request, and is not kept in the conversation. */
  context: string | null;
  privacy: boolean;
}

/** Keeps secrets out of what the model gets, and has the user confirm any other extension's tools. */
export function guard(host: Host, turn: Turn): ExtensionFactory {
  return (api) => {
    api.on('tool_call', async ({ toolName: tool, input }) => {
      if (OWN_TOOLS.includes(tool)) return undefined;
      return host.call('permit', { kind: 'other', tool, input }).then(
        () => undefined,
        (error) => ({ block: true, reason: messageOf(error) }),
      );
    });

    // If a handler throws, the SDK goes on with what it had.
    const redact = (texts: string[]) => host.call('redact', texts).catch(() => texts.map(() => '[withheld]'));
    api.on('tool_result', async ({ content, details }) => {
      const [detailText = '', ...texts] = await redact([
        JSON.stringify(details ?? null),
        ...content.map((part) => (part.type === 'text' ? part.text : '')),
      ]);
      return {
        content: content.map((part, at) =>
          part.type === 'text' ? { ...part, text: texts[at] ?? '' } : part,
        ),
        // They are stored with the conversation.
        ...(detailText !== JSON.stringify(details ?? null) && { details: {} }),
      };
    });
    api.on('before_agent_start', async ({ systemPrompt, systemPromptOptions }, { cwd }) => {
      // These are stored with the conversation, whatever prompt is sent.
      for (const file of systemPromptOptions.contextFiles) [file.content = ''] = await redact([file.content]);
      const [clean = ''] = await redact([turn.privacy ? systemPrompt.replaceAll(cwd, '.') : systemPrompt]);
      return { systemPrompt: clean };
    });
    api.on('context', ({ messages }) => {
      const at = messages.findLastIndex(({ role }) => role === 'user');
      const last = messages[at];
      if (turn.context === null || last?.role !== 'user') return undefined;
      const own =
        typeof last.content === 'string' ? [{ type: 'text' as const, text: last.content }] : last.content;
      return {
        messages: messages.with(at, { ...last, content: [{ type: 'text', text: turn.context }, ...own] }),
      };
    });
  };
}
