import { useCallback, useEffect, useState } from 'react';
import { visibleText } from '../../shared/inbox.ts';
import type { ContentOf, InboxItem } from '../../shared/inbox-api.ts';
import { moment } from '../details/fact.tsx';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { lazily } from '../ui/lazily.tsx';

const Markdown = lazily(async () => (await import('./markdown.tsx')).Markdown);

const SCREEN_ROWS = 12;
/** A CLI can announce a dialog before it has drawn it. */
const DRAW_MS = 400;
/** A longer edit is shown whole too, without colours. */
const MAX_COLOURED_LINES = 2000;
/** A longer text is said to be so, since its box may scroll. */
const FEW = { lines: 8, characters: 400 };

export function ItemBody({ item: { content, sessionId, settled } }: { item: InboxItem }) {
  switch (content.kind) {
    case 'dialog':
      return (
        <>
          <Words text={content.text} />
          {!settled && <ScreenEnd key={content.text} sessionId={sessionId} />}
        </>
      );
    case 'approval':
      return (
        <>
          <p className="item-words">
            <strong>{visibleText(content.tool)}</strong> {visibleText(content.description ?? '')}
          </p>
          {content.warning && (
            <p className="note" data-tone="danger">
              {content.warning}
            </p>
          )}
          <Code text={content.text} format={content.format} />
        </>
      );
    case 'unconfirmed':
      return (
        <>
          <Words text={content.reason} />
          <Code text={content.prompt} format="text" />
        </>
      );
    case 'report':
      return (
        <>
          <h3 className="item-words">{visibleText(content.title)}</h3>
          <Markdown text={content.markdown} />
        </>
      );
    case 'finished':
      return settled ? null : <LastAnswer sessionId={sessionId} />;
    case 'limited':
      return (
        <>
          <Words text={content.text} />
          <Words text={content.resetsAt ? `The limit resets on ${moment(content.resetsAt)}.` : null} />
        </>
      );
    case 'error':
      return content.text || settled ? <Words text={content.text} /> : <ScreenEnd sessionId={sessionId} />;
    case 'question':
      return <Words text={content.text} />;
  }
}

export function Words({ text }: { text: string | null }) {
  return text && <p className="item-words">{visibleText(text)}</p>;
}

function Code({ text, format }: Pick<ContentOf<'approval'>, 'text' | 'format'>) {
  const shown = visibleText(text);
  const lines = shown.split(/(?<=\n)/);
  const coloured = format === 'diff' && lines.length <= MAX_COLOURED_LINES;
  return (
    <>
      <pre className="item-code">
        <code>
          {coloured
            ? lines.map((line, index) => (
                <span key={index} data-sign={line[0]}>
                  {line}
                </span>
              ))
            : shown}
        </code>
      </pre>
      {(lines.length > FEW.lines || text.length > FEW.characters) && (
        <small>
          {lines.length.toLocaleString('en')} {lines.length === 1 ? 'line' : 'lines'},{' '}
          {text.length.toLocaleString('en')} characters in all
        </small>
      )}
    </>
  );
}

function ScreenEnd({ sessionId: id }: { sessionId: string }) {
  const [drawn, setDrawn] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setDrawn, DRAW_MS, true);
    return () => clearTimeout(timer);
  }, []);
  const { value } = useAnswer(
    useCallback(() => api.call('sessions.read', { id }), [id]),
    drawn,
  );
  const rows = value?.split('\n').filter((row) => /[^\s─╌]/.test(row));
  if (!rows?.length) return null;
  return (
    <pre className="item-code" data-screen>
      <code>{visibleText(rows.slice(-SCREEN_ROWS).join('\n'))}</code>
    </pre>
  );
}

async function lastAnswerOf(sessionId: string): Promise<string | null> {
  const conversation = await api.call('history.ofSession', { id: sessionId });
  if (!conversation?.messageCount) return null;
  const { id, harness, messageCount } = conversation;
  const [last] = await api.call('history.read', { id, harness, from: messageCount - 1, count: 1 });
  return last?.role === 'assistant' ? last.text : null;
}

/** From the transcript, or else the screen. */
function LastAnswer({ sessionId }: { sessionId: string }) {
  const { value, error } = useAnswer(useCallback(() => lastAnswerOf(sessionId), [sessionId]));
  if (value) return <Markdown text={value} />;
  return (value === null || error) && <ScreenEnd sessionId={sessionId} />;
}
