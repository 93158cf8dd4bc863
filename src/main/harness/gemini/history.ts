import {
  type HistoryAdapter,
  type HistoryMessage,
  isJsonObject,
  type JsonObject,
  listAt,
  numberAt,
  splitCached,
  stringAt,
  textsOf,
  timeAt,
  toolCall,
} from '@reins/harness-sdk';

/** A message is written again each time that it gains tokens or a tool call, always soon after the first time. */
const REMEMBERED_MESSAGES = 8;
const INJECTED = /^\s*<(session_context|hook_context|state_snapshot)>/;

function messagesOf(line: JsonObject): HistoryMessage[] {
  if (line.type === 'user') {
    const texts = textsOf(line.displayContent ?? line.content).filter((text) => !INJECTED.test(text));
    return [{ role: 'user', text: texts.join('\n') }];
  }
  const text = textsOf(line.content).join('');
  const calls = listAt(line, 'toolCalls')
    .filter(isJsonObject)
    .map((call) => toolCall(stringAt(call, 'name'), call.args, stringAt(call, 'id')));
  return text ? [{ role: 'assistant', text }, ...calls] : calls;
}

export const history: HistoryAdapter = {
  source: {
    kind: 'lines',
    skip: /^\{[^{]*"content":\[\{"functionResponse"/,
    patterns: ['tmp/*/chats/session-*.jsonl', 'tmp/*/chats/*/*.jsonl'],
    identify(path) {
      const [, , , parent, subagent] = path.split('/');
      return subagent ? { parent } : {};
    },
    beside: {
      path: (transcript) => `tmp/${transcript.split('/')[1]}/.project_root`,
      read: (text) => ({ cwd: text.trim() }),
    },
  },

  read(line, memo) {
    if (line.sessionId)
      return { facts: { id: stringAt(line, 'sessionId'), createdAt: timeAt(line, 'startTime') } };
    if (line.$set) return { facts: { title: stringAt(line, '$set', 'summary') } };
    const id = stringAt(line, 'id');
    if (id === undefined || (line.type !== 'user' && line.type !== 'gemini')) return undefined;

    const recent = listAt(memo, 'recent');
    const earlier = recent.find((each) => stringAt(each, 'id') === id);
    const given = numberAt(earlier, 'given') ?? 0;
    const messages = messagesOf(line);
    const others = recent.filter((each) => each !== earlier).slice(-REMEMBERED_MESSAGES);
    const count = (name: string) => numberAt(line, 'tokens', name) ?? 0;
    return {
      at: timeAt(line, 'timestamp'),
      facts: { model: stringAt(line, 'model') },
      messages: messages.slice(given),
      usage: {
        key: id,
        tokens: splitCached({
          input: count('input') + count('tool'),
          output: count('output') + count('thoughts'),
          cacheRead: count('cached'),
          cacheWrite: 0,
        }),
      },
      memo: { recent: [...others, { id, given: Math.max(given, messages.length) }] },
    };
  },

  settles: (line) =>
    listAt(line, 'toolCalls')
      .filter((call) => ['success', 'error', 'cancelled'].includes(stringAt(call, 'status') ?? ''))
      .map((call) => stringAt(call, 'id')),
};
