import { CaseSensitive, ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { useScheme } from '../app/theme.ts';
import { type Display, MAX_MATCHES } from './display.ts';
import { matchColorsFor } from './theme.ts';

interface Props {
  display: Display;
  onClose(): void;
}

function describe({ resultIndex, resultCount }: { resultIndex: number; resultCount: number }): string {
  if (resultCount === 0) return 'No matches';
  const total = resultCount >= MAX_MATCHES ? `${MAX_MATCHES}+` : `${resultCount}`;
  return resultIndex < 0 ? `${total} matches` : `${resultIndex + 1} of ${total}`;
}

export function FindBar({ display, onClose }: Props) {
  const { search, terminal } = display;
  const scheme = useScheme();
  const [ready, setReady] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(() => terminal.getSelection().split('\n', 1)[0] ?? '');
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [results, setResults] = useState({ resultIndex: -1, resultCount: 0 });

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
    const listener = search.onDidChangeResults(setResults);
    return () => listener.dispose();
  }, [search]);

  useEffect(() => display.withScrollback(() => setReady(true)), [display]);

  // A search starts at the newest output, which is where the user is.
  useEffect(() => {
    terminal.clearSelection();
    if (text && ready) search.findPrevious(text, { caseSensitive, decorations: matchColorsFor(scheme) });
    return () => search.clearDecorations();
  }, [search, terminal, ready, text, caseSensitive, scheme]);

  const step = (direction: 'findNext' | 'findPrevious') => {
    if (text) search[direction](text, { caseSensitive, decorations: matchColorsFor(scheme) });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') onClose();
    else if (event.key === 'Enter' && event.target === input.current)
      step(event.shiftKey ? 'findNext' : 'findPrevious');
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const buttons = [
    {
      label: 'Match case',
      Icon: CaseSensitive,
      run: () => setCaseSensitive(!caseSensitive),
      on: caseSensitive,
    },
    { label: 'Previous match', Icon: ChevronUp, run: () => step('findPrevious') },
    { label: 'Next match', Icon: ChevronDown, run: () => step('findNext') },
    { label: 'Close find', Icon: X, run: onClose },
  ];

  return (
    <search className="terminal-find" onKeyDown={onKeyDown}>
      <input
        ref={input}
        className="input"
        aria-label="Find in terminal"
        placeholder="Find"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <output>{text && ready && describe(results)}</output>
      {buttons.map(({ label, Icon, run, on }) => (
        <button
          key={label}
          type="button"
          className="icon-button"
          aria-label={label}
          aria-pressed={on}
          title={label}
          onClick={run}
        >
          <Icon size={16} />
        </button>
      ))}
    </search>
  );
}
