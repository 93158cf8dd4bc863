import type { HLJSApi } from 'highlight.js';
import { X } from 'lucide-react';
import { useMemo } from 'react';
import type { FileDiff, Hunk } from '../../shared/changes-api.ts';
import { useAnswer } from '../host/use-answer.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { type Comment, replaceComment, useDrafts } from './drafts.ts';
import { rowsOf } from './rows.ts';
import { Source } from './source.ts';

const LINE_HEIGHT = 19;
const SIDES = ['old', 'new'] as const;
const loadHighlighter = async () => (await import('highlight.js/lib/common')).default;

interface Props {
  sessionId: string;
  path: string;
  diff: FileDiff;
  whole: boolean;
  showsKept: boolean;
  /** Absent where nothing can be decided. */
  decide?(action: 'keep' | 'revert', hunk: Hunk): void;
}

function Code({
  source,
  line,
  highlighter,
}: {
  source: Source;
  line: number;
  highlighter: HLJSApi | undefined;
}) {
  const html = highlighter && source.html(line, highlighter);
  const unended = !source.lines[line]?.endsWith('\n') || undefined;
  if (html === undefined) return <code data-unended={unended}>{source.text(line)}</code>;
  return <code data-unended={unended} dangerouslySetInnerHTML={{ __html: html }} />;
}

export function CommentField({
  comment,
  label,
  autoFocus,
}: {
  comment: Comment;
  label: string;
  autoFocus?: boolean;
}) {
  return (
    <div className="diff-comment">
      <textarea
        // biome-ignore lint/a11y/noAutofocus: an empty one has just been asked for.
        autoFocus={autoFocus}
        className="input"
        aria-label={label}
        placeholder="A comment for the agent"
        value={comment.text}
        onChange={({ target }) => replaceComment(comment, { ...comment, text: target.value })}
      />
      <button
        type="button"
        className="icon-button"
        aria-label="Delete this comment"
        onClick={() => replaceComment(comment, undefined)}
      >
        <X aria-hidden />
      </button>
    </div>
  );
}

export function Diff({ sessionId, path, diff, whole, showsKept, decide }: Props) {
  const { split, comments } = useDrafts();
  const { value: highlighter } = useAnswer(loadHighlighter);
  const sources = useMemo(
    () => ({
      old: new Source(path, diff.before, diff.after),
      new: new Source(path, diff.after, diff.before),
    }),
    [path, diff],
  );
  const rows = useMemo(
    () =>
      rowsOf(diff.hunks, sources.new.lines.length, {
        whole,
        split,
        isShown: ({ kept }) => showsKept || !kept,
      }),
    [diff, sources, whole, split, showsKept],
  );
  const commentOn = (side: Comment['side'], line: number | undefined) =>
    comments.find(
      (each) =>
        each.sessionId === sessionId &&
        each.path === path &&
        each.side === side &&
        each.line === line &&
        each.code === sources[side].text(line),
    );

  function cell(side: Comment['side'], line: number | undefined, changed: boolean) {
    if (line === undefined) return <div key={side} className="diff-line" data-blank />;
    const add = () =>
      commentOn(side, line) ||
      replaceComment(undefined, { sessionId, path, side, line, code: sources[side].text(line), text: '' });
    return (
      <div key={side} className="diff-line" data-change={changed ? side : undefined}>
        <button
          type="button"
          aria-label={`Comment on ${side} line ${line + 1}`}
          title="Comment on this line"
          onClick={add}
        >
          {line + 1}
        </button>
        <Code source={sources[side]} {...{ line, highlighter }} />
      </div>
    );
  }

  return (
    <VirtualList
      className="diff"
      role="group"
      aria-label="Diff"
      tabIndex={0}
      rows={rows}
      rowHeight={LINE_HEIGHT}
    >
      {(row) => {
        if ('hunk' in row)
          return (
            <div className="diff-hunk">
              <span className="grow">Line {(row.hunk.blocks[0]?.newStart ?? 0) + 1}</span>
              {decide &&
                diff.hunks.length > 1 &&
                (['keep', 'revert'] as const).map((action) => (
                  <button key={action} type="button" onClick={() => decide(action, row.hunk)}>
                    {action === 'keep' ? 'Keep hunk' : 'Revert hunk'}
                  </button>
                ))}
            </div>
          );
        const sides = split ? SIDES : [row.new === undefined ? SIDES[0] : SIDES[1]];
        return (
          <>
            <div className="diff-row">{sides.map((side) => cell(side, row[side], row.changed))}</div>
            {SIDES.map((side) => {
              const comment = commentOn(side, row[side]);
              return (
                comment && (
                  <CommentField
                    key={side}
                    comment={comment}
                    label="Comment"
                    autoFocus={comment.text === ''}
                  />
                )
              );
            })}
          </>
        );
      }}
    </VirtualList>
  );
}
