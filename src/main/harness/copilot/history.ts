import {
  type HistoryAdapter,
  type HistoryEntry,
  isJsonObject,
  type JsonObject,
  listAt,
  numberAt,
  splitCached,
  stringAt,
  timeAt,
  toolCall,
} from '@reins/harness-sdk';

const NEWEST_VERSION = 1;

/** The `name` of `workspace.yaml`: plain, quoted, or the first line of a block. */
function nameIn(yaml: string): string | undefined {
  const name = /^name: (?:[|>][-+\d]*\n\s+)?(.*)$/m.exec(yaml)?.[1];
  if (name?.startsWith("'")) return name.replace(/^'|'$/g, '').replaceAll("''", "'");
  if (!name?.startsWith('"')) return name;
  return name
    .replace(/^"|"$/g, '')
    .replace(/\\(.)/g, (_, escaped) => ('nrt'.includes(escaped) ? ' ' : escaped));
}

function entryOf(line: JsonObject, data: JsonObject): HistoryEntry | undefined {
  const text = stringAt(data, 'content') ?? '';
  const bySubagent = Boolean(line.agentId ?? data.parentToolCallId);
  switch (line.type) {
    case 'session.start': {
      const version = numberAt(data, 'version') ?? NEWEST_VERSION;
      const unknownVersion = version > NEWEST_VERSION ? String(version) : undefined;
      return { facts: { cwd: stringAt(data, 'context', 'cwd'), unknownVersion } };
    }
    case 'user.message':
      // `source` names the skill, agent or hook that spoke in the user's place.
      return bySubagent || (data.source ?? 'user') !== 'user'
        ? undefined
        : { messages: [{ role: 'user', text }] };
    case 'assistant.message': {
      if (bySubagent) return undefined;
      const calls = listAt(data, 'toolRequests')
        .filter(isJsonObject)
        .map((call) => toolCall(stringAt(call, 'name'), call.arguments, stringAt(call, 'toolCallId')));
      return { facts: { model: stringAt(data, 'model') }, messages: [{ role: 'assistant', text }, ...calls] };
    }
    case 'session.usage_record': {
      // Its `cost` counts premium requests, not money.
      const count = (name: string) => numberAt(data, 'usage', name) ?? 0;
      const tokens = splitCached({
        input: count('inputTokens'),
        output: count('outputTokens'),
        cacheRead: count('cacheReadTokens'),
        cacheWrite: count('cacheWriteTokens'),
      });
      return {
        facts: {
          model: stringAt(data, 'usage', 'model'),
          contextLimit: numberAt(data, 'usage', 'maxPromptTokens'),
        },
        usage: { key: `${stringAt(data, 'usage', 'apiCallId')} ${stringAt(line, 'timestamp')}`, tokens },
      };
    }
    default:
      return undefined;
  }
}

export const history: HistoryAdapter = {
  source: {
    kind: 'lines',
    skip: /^\{"type":"(tool|system)\./,
    patterns: ['session-state/*/events.jsonl'],
    identify: (path) => ({ id: path.split('/')[1] }),
    beside: {
      path: (transcript) => transcript.replace(/events\.jsonl$/, 'workspace.yaml'),
      read: (yaml) => ({ title: nameIn(yaml) }),
    },
  },
  read(line) {
    const entry = isJsonObject(line.data) ? entryOf(line, line.data) : undefined;
    return entry && { ...entry, at: timeAt(line, 'timestamp') };
  },
  settles: (line) => (line.type === 'tool.execution_complete' ? [stringAt(line, 'data', 'toolCallId')] : []),
  openMarks: {
    pattern: (id) => `session-state/${id}/inuse.*.lock`,
    pid: ({ path }) => Number(/(\d+)\.lock$/.exec(path)?.[1]),
  },
};
