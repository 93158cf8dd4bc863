import { Check, Ellipsis, X } from 'lucide-react';
import { memo } from 'react';
import type { ChatEntry } from '../../shared/assistant-api.ts';
import { visibleText } from '../../shared/inbox.ts';
import { Markdown } from '../inbox/markdown.tsx';
import { CopyButton } from '../ui/copy-button.tsx';

const STATES = { running: Ellipsis, done: Check, failed: X };

export const Entry = memo(function Entry({ entry }: { entry: ChatEntry }) {
  if (entry.kind === 'tool') {
    const { tool, input, output, state } = entry;
    const Icon = STATES[state];
    return (
      <details className="chat-tool" data-state={state}>
        <summary>
          <Icon role="img" aria-label={state} />
          <strong>{visibleText(tool)}</strong>
          <code className="truncate">{visibleText(input)}</code>
        </summary>
        <pre>{visibleText([input, output].filter(Boolean).join('\n\n'))}</pre>
      </details>
    );
  }
  if (entry.kind === 'error') return <p className="note">{entry.text}</p>;
  return (
    <article
      className="chat-words"
      data-kind={entry.kind}
      aria-label={entry.kind === 'user' ? 'You' : 'Assistant'}
    >
      {entry.kind === 'user' ? <p>{visibleText(entry.text)}</p> : <Markdown text={entry.text} />}
      {entry.kind === 'answer' && <CopyButton text={entry.text} label="Copy the answer" />}
    </article>
  );
});
