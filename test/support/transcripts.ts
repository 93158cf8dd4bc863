import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/*
 * Transcripts in the shapes that the real CLIs write, which the live tests hold the adapters to.
 * A conversation is `{ id, cwd, turns }`. A turn is `{ key, at, prompt, answer, command, output, model, tokens }`,
 * and a fork has the same turns, keys included, as its source.
 */

export const TOKENS = { input: 100, output: 20, cacheRead: 3000, cacheWrite: 0 };
const INJECTED = 'uninvited';

let serial = 0;

export function turn(prompt, rest = {}) {
  const defaults = { answer: 'Done.', command: 'ls', output: 'a.txt', model: 'm1', tokens: TOKENS };
  return { key: `call-${++serial}`, at: Date.now() + serial, prompt, ...defaults, ...rest };
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

const iso = (time) => new Date(time).toISOString();
const text = (content) => [{ type: 'text', text: content }];
const started = ({ createdAt, turns }) => createdAt ?? turns[0].at;

export const FORMATS = {
  claude: {
    path: ({ id }) => `.claude/projects/-project/${id}.jsonl`,
    header: () => [{ type: 'mode', mode: 'normal' }],
    turn({ key, at, prompt, answer, command, output, model, tokens }, { id, cwd }) {
      const line = (type, message, rest = {}) => ({
        type,
        message,
        timestamp: iso(at),
        cwd,
        sessionId: id,
        ...rest,
      });
      const usage = {
        input_tokens: tokens.input,
        output_tokens: tokens.output,
        cache_read_input_tokens: tokens.cacheRead,
      };
      return [
        line('user', { content: `<system-reminder>${INJECTED}</system-reminder>` }),
        line('user', { content: INJECTED }, { origin: { kind: 'task-notification' } }),
        line('user', { content: prompt }, { origin: { kind: 'human' } }),
        line('assistant', { id: key, model, usage, content: text(answer) }),
        line('assistant', {
          id: key,
          model,
          usage,
          content: [{ type: 'tool_use', name: 'Bash', input: { command } }],
        }),
        line('user', { content: [{ type: 'tool_result', content: output }] }),
      ];
    },
  },
  codex: {
    path: ({ id }) => `.codex/sessions/2026/01/02/rollout-2026-01-02T10-00-00-${id}.jsonl`,
    header: (conversation) => [
      {
        type: 'session_meta',
        payload: {
          id: conversation.id,
          cwd: conversation.cwd,
          timestamp: iso(started(conversation)),
          ...conversation.meta,
        },
      },
    ],
    turn({ key, at, prompt, answer, command, output, model, tokens }) {
      const line = (type, payload) => ({ timestamp: iso(at), type, payload });
      const item = (type, content) =>
        line('event_msg', { type: 'item_completed', item: { type, content: text(content) } });
      const usage = {
        input_tokens: tokens.input + tokens.cacheRead,
        cached_input_tokens: tokens.cacheRead,
        output_tokens: tokens.output,
      };
      return [
        line('event_msg', { type: 'task_started', model_context_window: 200_000 }),
        line('response_item', { type: 'message', role: 'user', content: text(INJECTED) }),
        line('turn_context', { model }),
        item('UserMessage', prompt),
        item('AgentMessage', answer),
        line('response_item', { type: 'message', role: 'assistant', content: text(answer) }),
        line('response_item', { type: 'custom_tool_call', name: 'exec', input: command }),
        line('token_usage_record', { response_id: key, model, usage }),
        line('response_item', { type: 'custom_tool_call_output', output }),
        line('event_msg', {
          type: 'token_count',
          info: { total_token_usage: usage, last_token_usage: usage },
        }),
      ];
    },
  },
  pi: {
    path: ({ id }) => `.pi/agent/sessions/--project--/2026-01-02T10-00-00-000Z_${id}.jsonl`,
    header: (conversation) => [
      {
        type: 'session',
        version: conversation.version ?? 3,
        id: conversation.id,
        cwd: conversation.cwd,
        timestamp: iso(started(conversation)),
      },
    ],
    turn({ key, at, prompt, answer, command, output, model, tokens, cost = 0 }) {
      const line = (message) => ({ type: 'message', id: key, timestamp: iso(at), message });
      const call = { type: 'toolCall', name: 'bash', arguments: { command } };
      return [
        line({ role: 'system', content: INJECTED }),
        line({ role: 'user', content: text(prompt) }),
        line({
          role: 'assistant',
          model,
          content: [...text(answer), call],
          usage: { ...tokens, cost: { total: cost } },
        }),
        line({ role: 'toolResult', content: text(output) }),
      ];
    },
  },
  gemini: {
    path: ({ id }) => `.gemini/tmp/${id}/chats/session-2026-01-02T10-00-${id.slice(0, 8)}.jsonl`,
    beside: ({ id, cwd }) => [`.gemini/tmp/${id}/.project_root`, cwd],
    header: (conversation) => [
      { sessionId: conversation.id, startTime: iso(started(conversation)) },
      { id: 'context', type: 'user', content: [{ text: `<session_context>${INJECTED}` }] },
    ],
    turn({ key, at, prompt, answer, command, output, model, tokens }) {
      const reply = { id: key, timestamp: iso(at), type: 'gemini', content: answer, model };
      const counts = {
        input: tokens.input + tokens.cacheRead,
        cached: tokens.cacheRead,
        output: tokens.output - 1,
        thoughts: 1,
      };
      return [
        { id: `${key}-prompt`, timestamp: iso(at), type: 'user', content: [{ text: prompt }] },
        { ...reply, tokens: counts },
        { $set: { lastUpdated: iso(at) } },
        { ...reply, tokens: counts, toolCalls: [{ name: 'run_shell_command', args: { command } }] },
        { id: `${key}-result`, type: 'user', content: [{ functionResponse: { response: { output } } }] },
      ];
    },
  },
  copilot: {
    path: ({ id }) => `.copilot/session-state/${id}/events.jsonl`,
    header: ({ id, cwd }) => [
      { type: 'session.start', data: { sessionId: id, version: 1, context: { cwd } } },
    ],
    turn({ key, at, prompt, answer, command, output, model, tokens }) {
      const line = (type, data) => ({ type, data, timestamp: iso(at) });
      const counts = {
        inputTokens: tokens.input + tokens.cacheRead,
        cacheReadTokens: tokens.cacheRead,
        outputTokens: tokens.output,
      };
      return [
        line('user.message', { content: prompt, transformedContent: INJECTED }),
        line('session.usage_record', { usage: { model, apiCallId: key, cost: 1, ...counts } }),
        line('assistant.message', {
          model,
          content: answer,
          toolRequests: [{ name: 'bash', arguments: { command } }],
        }),
        line('tool.execution_complete', { result: { content: output } }),
      ];
    },
  },
};

export const HARNESSES = [...Object.keys(FORMATS), 'opencode'];

export function transcriptText(harness, conversation) {
  const format = FORMATS[harness];
  return jsonLines([
    ...format.header(conversation),
    ...conversation.turns.flatMap((each) => format.turn(each, conversation)),
  ]);
}

export function writeBelow(home, name, content) {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

function writeToDatabase(home, conversation) {
  const { id, cwd, turns } = conversation;
  const path = join(home, '.local/share/opencode/opencode.db');
  mkdirSync(dirname(path), { recursive: true });
  const db = new DatabaseSync(path);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN;
    CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
    CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, time_updated, data);
    CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, data);
    CREATE INDEX IF NOT EXISTS message_session ON message (session_id, time_created, id);
    CREATE INDEX IF NOT EXISTS part_message ON part (message_id, id);
    CREATE INDEX IF NOT EXISTS part_session ON part (session_id)`);
  const insert = (table, ...values) =>
    db.prepare(`INSERT OR REPLACE INTO ${table} VALUES (${values.map(() => '?')})`).run(...values);
  insert(
    'session',
    id,
    null,
    cwd,
    'New session - 2026-01-02T10:00:00.000Z',
    started(conversation),
    turns.at(-1).at,
  );
  for (const { key, at, prompt, answer, command, output, model, tokens, cost = 0 } of turns) {
    const counts = {
      input: tokens.input,
      output: tokens.output - 1,
      reasoning: 1,
      cache: { read: tokens.cacheRead, write: 0 },
    };
    const messages = {
      user: [...text(prompt), { type: 'text', text: INJECTED, synthetic: true }],
      assistant: [
        ...text(answer),
        { type: 'tool', tool: 'bash', state: { title: command, output } },
        { type: 'step-finish', tokens: counts, cost },
      ],
    };
    for (const [order, [role, parts]] of Object.entries(messages).entries()) {
      const message = `${id}-${key}-${order}`;
      insert('message', message, id, at, at, JSON.stringify({ role, modelID: model }));
      for (const [index, part] of parts.entries())
        insert('part', `${message}-${index}`, message, id, JSON.stringify(part));
    }
  }
  db.exec('COMMIT');
  db.close();
  return path;
}

/** Saves a conversation where its CLI would, and gives the file's path. */
export function writeConversation(home, harness, conversation) {
  if (harness === 'opencode') return writeToDatabase(home, conversation);
  const { path, beside } = FORMATS[harness];
  if (beside) writeBelow(home, ...beside(conversation));
  return writeBelow(home, path(conversation), transcriptText(harness, conversation));
}
