import {
  type HistoryAdapter,
  type HistoryEntry,
  isJsonObject,
  type JsonObject,
  listAt,
  numberAt,
  stringAt,
  textsOf,
  timeAt,
  toolCall,
} from '@reins/harness-sdk';

const NEWEST_VERSION = 3;

/** An entry's id is short, but a fork keeps both it and the time. */
function usageOf(line: JsonObject, holder: JsonObject): HistoryEntry['usage'] {
  const count = (name: string) => numberAt(holder, 'usage', name) ?? 0;
  return {
    key: `${stringAt(line, 'id')} ${stringAt(line, 'timestamp')}`,
    tokens: {
      input: count('input'),
      output: count('output'),
      cacheRead: count('cacheRead'),
      cacheWrite: count('cacheWrite'),
    },
    cost: numberAt(holder, 'usage', 'cost', 'total'),
  };
}

export const history: HistoryAdapter = {
  source: {
    kind: 'lines',
    skip: /^\{[^{]*"message":\{"role":"(toolResult|system)"/,
    patterns: ['sessions/*/*.jsonl'],
  },
  read(line) {
    const { type, message } = line;
    const at = timeAt(line, 'timestamp');
    if (type === 'session') {
      const version = numberAt(line, 'version') ?? 1;
      const unknownVersion = version > NEWEST_VERSION ? String(version) : undefined;
      return {
        facts: { id: stringAt(line, 'id'), cwd: stringAt(line, 'cwd'), createdAt: at, unknownVersion },
      };
    }
    if (type === 'session_info') return { facts: { title: stringAt(line, 'name') } };
    if (type === 'compaction' || type === 'branch_summary') return { at, usage: usageOf(line, line) };
    if (type !== 'message' || !isJsonObject(message)) return undefined;

    const text = textsOf(message.content).join('\n');
    if (message.role === 'user') return { at, messages: [{ role: 'user', text }] };
    if (message.role !== 'assistant') return undefined;
    const calls = listAt(message, 'content')
      .filter(isJsonObject)
      .filter((block) => block.type === 'toolCall')
      .map((block) => toolCall(stringAt(block, 'name'), block.arguments, stringAt(block, 'id')));
    return {
      at,
      facts: { model: stringAt(message, 'model') },
      messages: [{ role: 'assistant', text }, ...calls],
      usage: usageOf(line, message),
    };
  },
  settles: (line) => [stringAt(line, 'message', 'toolCallId')],
};
