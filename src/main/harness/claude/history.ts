import {
  type HistoryAdapter,
  type HistoryEntry,
  type HistoryMessage,
  isJsonObject,
  type JsonObject,
  listAt,
  numberAt,
  stringAt,
  textsOf,
  timeAt,
  toolCall,
} from '@reins/harness-sdk';

/** What the CLI writes in the user's name. Only newer lines say so themselves, in `origin`. */
const INJECTED =
  /^\s*(<(system-reminder|task-notification|local-command-\w+|command-(name|message)|bash-std\w+|ide_\w+)>|\[Request interrupted)/;
const PASTE_TAG = /<\/?pasted_content\b[^>]*>\n?/g;

function prompt(content: JsonObject[string] | undefined): HistoryMessage[] {
  const text = textsOf(content).filter((each) => !INJECTED.test(each));
  return [{ role: 'user', text: text.join('\n').replace(PASTE_TAG, '') }];
}

function user(line: JsonObject, message: JsonObject): HistoryEntry {
  const byPerson = (stringAt(line, 'origin', 'kind') ?? 'human') === 'human';
  return byPerson && !line.isMeta && !line.isCompactSummary ? { messages: prompt(message.content) } : {};
}

function assistant(message: JsonObject): HistoryEntry {
  const model = stringAt(message, 'model');
  const key = stringAt(message, 'id');
  const count = (name: string) => numberAt(message, 'usage', name) ?? 0;
  const tokens = {
    input: count('input_tokens'),
    output: count('output_tokens'),
    cacheRead: count('cache_read_input_tokens'),
    cacheWrite: count('cache_creation_input_tokens'),
  };
  return {
    // An error that the CLI words itself has the model `<synthetic>`.
    facts: model?.startsWith('<') ? undefined : { model },
    messages: listAt(message, 'content')
      .filter(isJsonObject)
      .map((block) =>
        block.type === 'tool_use'
          ? toolCall(stringAt(block, 'name'), block.input, stringAt(block, 'id'))
          : { role: 'assistant', text: stringAt(block, 'text') ?? '' },
      ),
    usage: key === undefined ? undefined : { key, tokens },
  };
}

function costs({ modelUsage, startTime }: JsonObject): HistoryEntry {
  return {
    runningCosts: Object.entries(isJsonObject(modelUsage) ? modelUsage : {}).map(([model, usage]) => ({
      series: String(startTime),
      model: model.replace(/\[\w+\]$/, ''),
      total: numberAt(usage, 'costUSD') ?? 0,
    })),
  };
}

export const history: HistoryAdapter = {
  source: {
    kind: 'lines',
    skip: /^\{"type":"api-request|"content":\[\{("tool_use_id":"[^"]*",)?"type":"tool_result"/,
    patterns: ['projects/*/*.jsonl', 'projects/*/*/subagents/*.jsonl'],
    identify(path) {
      const [, , name, , subagent] = path.replace(/\.jsonl$/, '').split('/');
      return subagent ? { id: subagent, parent: name } : { id: name };
    },
  },

  read(line, memo) {
    const { type, message } = line;
    if (type === 'custom-title')
      return { facts: { title: stringAt(line, 'customTitle') }, memo: { ...memo, named: true } };
    if (type === 'ai-title') return memo.named ? undefined : { facts: { title: stringAt(line, 'aiTitle') } };
    if (type === 'cost-state') return costs(line);
    // A prompt that was sent in the middle of a turn.
    if (isJsonObject(line.attachment) && line.attachment.commandMode === 'prompt')
      return { at: timeAt(line, 'timestamp'), messages: prompt(line.attachment.prompt) };
    if ((type !== 'user' && type !== 'assistant') || !isJsonObject(message)) return undefined;

    const entry = type === 'user' ? user(line, message) : assistant(message);
    // Later lines follow the agent's shell into other folders.
    const cwd = memo.placed ? undefined : stringAt(line, 'cwd');
    return {
      ...entry,
      at: timeAt(line, 'timestamp'),
      messages: line.isSidechain ? undefined : entry.messages,
      ...(cwd && { facts: { ...entry.facts, cwd }, memo: { ...memo, placed: true } }),
    };
  },

  settles: ({ message }) =>
    (isJsonObject(message) ? listAt(message, 'content') : []).map((block) => stringAt(block, 'tool_use_id')),

  openMarks: {
    pattern: () => 'sessions/*.json',
    pid: ({ path, text }, id) =>
      text.includes(`"${id}"`) ? Number(/(\d+)\.json$/.exec(path)?.[1]) : undefined,
  },
};
