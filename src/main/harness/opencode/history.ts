import { type HistoryAdapter, numberAt, stringAt, toolCall } from '@reins/harness-sdk';

/** What a session is called until the model has named it. */
const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-/;

const LIST = `
  SELECT id, title || ' ' || time_updated || ' ' || (SELECT count(*) FROM part WHERE session_id = s.id) || ' ' ||
    coalesce((SELECT time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC LIMIT 1), '') AS stamp
  FROM session s ORDER BY time_updated DESC`;

const SESSION = `
  SELECT 'session' AS type, id, parent_id AS parent, directory, title, time_created AS at
  FROM session WHERE id = :id`;

/** The fields are picked here, so that a tool's output is never loaded. */
const PARTS = `
  SELECT p.data ->> 'type' AS type, m.time_created AS at, m.data ->> 'role' AS role, m.data ->> 'modelID' AS model,
    p.data ->> 'text' AS text, p.data ->> 'synthetic' AS synthetic,
    p.data ->> 'tool' AS tool, p.id AS part, p.data ->> '$.state.status' AS status,
    coalesce(p.data ->> '$.state.title', p.data ->> '$.state.input.command', p.data ->> '$.state.input.filePath') AS subject,
    p.data ->> '$.tokens.input' AS input, p.data ->> '$.tokens.output' AS output,
    p.data ->> '$.tokens.reasoning' AS reasoning, p.data ->> '$.tokens.cache.read' AS cacheRead,
    p.data ->> '$.tokens.cache.write' AS cacheWrite, p.data ->> 'cost' AS cost
  FROM message m JOIN part p ON p.message_id = m.id
  WHERE m.session_id = :id AND json_valid(m.data) AND json_valid(p.data)
  ORDER BY m.time_created, m.id, p.id`;

export const history: HistoryAdapter = {
  source: { kind: 'sqlite', patterns: ['opencode*.db'], list: LIST, records: [SESSION, PARTS] },
  read(row) {
    const at = numberAt(row, 'at');
    const text = (name: string) => stringAt(row, name);
    const count = (name: string) => numberAt(row, name) ?? 0;
    switch (row.type) {
      case 'session': {
        const title = PLACEHOLDER_TITLE.test(text('title') ?? '') ? undefined : text('title');
        return {
          facts: { id: text('id'), parent: text('parent'), cwd: text('directory'), title, createdAt: at },
        };
      }
      case 'text': {
        const role = row.role === 'user' ? 'user' : 'assistant';
        return row.synthetic ? undefined : { at, messages: [{ role, text: text('text') ?? '' }] };
      }
      case 'tool':
        return { at, messages: [toolCall(text('tool'), row.subject, text('part'))] };
      case 'step-finish': {
        const tokens = {
          input: count('input'),
          output: count('output') + count('reasoning'),
          cacheRead: count('cacheRead'),
          cacheWrite: count('cacheWrite'),
        };
        // A fork gives its copies new ids, but keeps the message's time.
        const key = `${at} ${Object.values(tokens).join(' ')}`;
        return { at, facts: { model: text('model') }, usage: { key, tokens, cost: count('cost') } };
      }
      default:
        return undefined;
    }
  },
  settles: (row) => (row.status === 'completed' || row.status === 'error' ? [stringAt(row, 'part')] : []),
};
