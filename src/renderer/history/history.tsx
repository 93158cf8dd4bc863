import { Search } from 'lucide-react';
import { type KeyboardEvent, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { SearchResult } from '../../shared/history-api.ts';
import { MAX_RESULTS, MAX_SEARCH_LENGTH } from '../../shared/history-limits.ts';
import { type Matcher, searchMatcher } from '../../shared/search-text.ts';
import { formatCount } from '../../shared/usage.ts';
import { shortDate } from '../details/fact.tsx';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { isComposing } from '../ui/focus.ts';
import { Conversation } from './conversation.tsx';
import { FilterPickers, type Filters } from './filters.tsx';
import { Highlight } from './highlight.tsx';
import { IndexStatus, useIndex } from './index-status.tsx';
import './history.css';

const PAGE = 30;

const keyOf = ({ harness, id, host }: SearchResult) => `${harness}-${id}/${host ?? ''}`;

export function History() {
  const [query, setQuery] = useState<Filters & { text: string; limit: number }>({ text: '', limit: PAGE });
  const [chosenKey, choose] = useState<string>();
  const revision = useIndex((index) => index.revision);
  const indexing = useIndex((index) => index.running > 0);
  const { value, error } = useAnswer(
    useCallback(async () => ({ ...(await api.call('history.search', query)), text: query.text }), [query]),
    revision,
  );
  const matcher = useMemo(() => searchMatcher(value?.text ?? ''), [value?.text]);
  const results = value?.results ?? [];
  const chosen = results.find((result) => keyOf(result) === chosenKey) ?? results[0];
  const mainAction = useRef<HTMLButtonElement>(null);
  const hasMore = value !== undefined && results.length < Math.min(value.total, MAX_RESULTS);
  const showMore = () => setQuery({ ...query, limit: Math.min(MAX_RESULTS, results.length + 2 * PAGE) });

  function change(changes: Partial<typeof query>) {
    setQuery({ ...query, ...changes, limit: PAGE });
    choose(undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || !chosen) return;
    // Until the results fit the text, the chosen one is not what the user means.
    if (event.key === 'Enter' && value?.text === query.text) mainAction.current?.click();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = results[results.indexOf(chosen) + step];
    if (next) choose(keyOf(next));
    else if (step > 0 && hasMore) showMore();
  }

  return (
    <div className="history" data-reading={chosenKey && ''}>
      <div className="history-finder">
        <label className="history-search">
          <Search aria-hidden />
          <input
            // biome-ignore lint/a11y/noAutofocus: the screen loads after its dialog has placed the focus.
            autoFocus
            role="combobox"
            aria-label="Search conversations"
            aria-expanded
            aria-controls="history-results"
            aria-activedescendant={chosen && keyOf(chosen)}
            placeholder="Search every conversation"
            maxLength={MAX_SEARCH_LENGTH}
            value={query.text}
            onChange={({ target }) => change({ text: target.value })}
            onKeyDown={onKeyDown}
          />
          {value && <small role="status">{formatCount(value.total)}</small>}
        </label>
        <div className="history-filters">
          <FilterPickers project={query.project} harness={query.harness} onChange={change} />
        </div>
        <div className="history-results">
          <div id="history-results" role="listbox" aria-label="Conversations">
            {results.map((result) => (
              <Result key={keyOf(result)} {...{ result, matcher, choose }} selected={result === chosen} />
            ))}
          </div>
          {hasMore && (
            <button type="button" className="button" data-kind="quiet" onClick={showMore}>
              Show more
            </button>
          )}
          {error && (
            <p className="note screen-empty" data-tone="danger" role="alert">
              {error}
            </p>
          )}
          {value?.total === 0 && !indexing && (
            <p className="note screen-empty">
              {query.text || query.project || query.harness
                ? 'No conversation matches. From three letters on, the start of a word is enough.'
                : 'Conversations appear here, also those that you begin outside Reins.'}
            </p>
          )}
        </div>
        <IndexStatus />
      </div>
      {chosen && (
        <Conversation
          key={keyOf(chosen)}
          result={chosen}
          onRead={() => choose(keyOf(chosen))}
          onBack={() => choose(undefined)}
          {...{ matcher, mainAction }}
        />
      )}
    </div>
  );
}

interface ResultProps {
  result: SearchResult;
  matcher: Matcher;
  selected: boolean;
  choose(key: string): void;
}

function Result({ result, matcher, selected, choose }: ResultProps) {
  const harness = useHost((host) => host.harnesses.find(({ id }) => id === result.harness));
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: 'nearest' });
  }, [selected]);
  const { title, snippet, host, cwd, updatedAt } = result;
  return (
    <button
      type="button"
      ref={row}
      id={keyOf(result)}
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      // The keyboard stays in the search field.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => choose(keyOf(result))}
    >
      <HarnessIcon harness={harness} />
      <span className="truncate">
        <Highlight text={title} matcher={matcher} />
      </span>
      <small>{shortDate(updatedAt)}</small>
      <small className="history-line truncate">
        {cwd?.split('/').at(-1) ?? 'Unknown folder'}
        {host && ` on ${host}`} · {harness?.label}
      </small>
      {snippet && snippet.text !== title && (
        <span className="history-line history-snippet">
          <Highlight text={snippet.text} matcher={matcher} />
        </span>
      )}
    </button>
  );
}
