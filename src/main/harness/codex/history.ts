import {
  type HistoryAdapter,
  type HistoryEntry,
  isJsonObject,
  type Json,
  type JsonObject,
  numberAt,
  splitCached,
  stringAt,
  textsOf,
  timeAt,
  toolCall,
} from '@reins/harness-sdk';

const ROLES: Readonly<Record<string, 'user' | 'assistant'>> = {
  UserMessage: 'user',
  AgentMessage: 'assistant',
  user_message: 'user',
  agent_message: 'assistant',
};

function tokensOf(usage: Json | undefined) {
  const count = (name: string) => numberAt(usage, name) ?? 0;
  return splitCached({
    input: count('input_tokens'),
    output: count('output_tokens'),
    cacheRead: count('cached_input_tokens'),
    cacheWrite: count('cache_write_input_tokens'),
  });
}

function header(payload: JsonObject): HistoryEntry {
  const cwd = stringAt(payload, 'cwd');
  return {
    facts: {
      id: stringAt(payload, 'id'),
      cwd,
      createdAt: timeAt(payload, 'timestamp'),
      parent:
        stringAt(payload, 'parent_thread_id') ??
        stringAt(payload, 'source', 'subagent', 'thread_spawn', 'parent_thread_id'),
      base: stringAt(payload, 'history_base', 'thread_id'),
    },
    memo: { cwd: cwd ?? '' },
  };
}

/** Prompts come from events, because the model's own items with the role `user` also hold injected context. */
function event(payload: JsonObject, memo: JsonObject): HistoryEntry | undefined {
  const { type, item, info } = payload;
  if (type === 'task_started') return { facts: { contextLimit: numberAt(payload, 'model_context_window') } };
  if (type === 'token_count') {
    // Rollouts without a record for each response have only these totals, which repeat until the next call.
    if (memo.hasRecords || !isJsonObject(info)) return undefined;
    const key = JSON.stringify([memo.cwd, info.total_token_usage]);
    return { usage: { key, tokens: tokensOf(info.last_token_usage) } };
  }
  const [kind, content] =
    type === 'item_completed' && isJsonObject(item) ? [item.type, item.content] : [type, payload.message];
  const role = typeof kind === 'string' && Object.hasOwn(ROLES, kind) ? ROLES[kind] : undefined;
  return role && { messages: [{ role, text: textsOf(content).join('\n') }] };
}

function entryOf(type: Json | undefined, payload: JsonObject, memo: JsonObject): HistoryEntry | undefined {
  switch (type) {
    case 'session_meta':
      // A fork that copies its source copies that header too.
      return 'cwd' in memo ? undefined : header(payload);
    case 'turn_context':
      return { facts: { model: stringAt(payload, 'model') } };
    case 'event_msg':
      return event(payload, memo);
    case 'token_usage_record': {
      const key = stringAt(payload, 'response_id');
      if (!key) return undefined;
      return {
        facts: { model: stringAt(payload, 'model') },
        usage: { key, tokens: tokensOf(payload.usage) },
        memo: { ...memo, hasRecords: true },
      };
    }
    case 'response_item': {
      if (payload.type !== 'function_call' && payload.type !== 'custom_tool_call') return undefined;
      const input = payload.input ?? payload.arguments;
      return { messages: [toolCall(stringAt(payload, 'name'), input, stringAt(payload, 'call_id'))] };
    }
    default:
      return undefined;
  }
}

export const history: HistoryAdapter = {
  source: {
    kind: 'lines',
    skip: /^\{[^{]*"type":"response_item","payload":\{"type":"(\w+_output|message|reasoning)"/,
    patterns: ['sessions/*/*/*/rollout-*.jsonl', 'sessions/*/*/*/rollout-*.jsonl.zst'],
  },
  read(line, memo) {
    const entry = isJsonObject(line.payload) ? entryOf(line.type, line.payload, memo) : undefined;
    return entry && { ...entry, at: timeAt(line, 'timestamp') };
  },
  settles: (line) =>
    stringAt(line, 'payload', 'type')?.endsWith('_output') ? [stringAt(line, 'payload', 'call_id')] : [],
  titles: {
    path: 'session_index.jsonl',
    read: (line) => ({ id: stringAt(line, 'id'), title: stringAt(line, 'thread_name') }),
  },
  openMarks: { pattern: (id) => `thread-writer-locks/${id}.lock` },
};
