import { useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { FindBar } from './find-bar.tsx';
import { IS_MAC } from './keys.ts';
import { fontsReady } from './measure.ts';
import { hideView, showView } from './recent-views.ts';
import type { SessionView, ViewOptions } from './session-view.ts';
import { TerminalMenu } from './terminal-menu.tsx';
import './terminal.css';

interface Props extends ViewOptions {
  sessionId: string;
  /** Takes the keyboard whenever it turns true. */
  focused: boolean;
  findOpen: boolean;
  onFindClose(): void;
}

function Notices({ view }: { view: SessionView }) {
  const { link, problem } = useStore(view.notices);
  if (problem) {
    return (
      <p className="terminal-notice" role="alert">
        {problem}
      </p>
    );
  }
  if (!link) return null;
  return (
    <p className="terminal-notice" role="tooltip">
      <span className="terminal-link">{link}</span>
      <span className="terminal-hint">{IS_MAC ? '⌘' : 'Ctrl+'}click to open</span>
    </p>
  );
}

function LoadedView({ sessionId, live, focused, scheme, fontSize, findOpen, onFindClose }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<SessionView>();
  const show = useEffectEvent((id: string, box: HTMLElement) =>
    showView(id, box, { live, scheme, fontSize }),
  );

  useLayoutEffect(() => {
    if (!parent.current) return;
    const shown = show(sessionId, parent.current);
    setView(shown);
    return () => hideView(shown);
  }, [sessionId]);
  useLayoutEffect(() => view?.configure({ live, scheme, fontSize }), [view, live, scheme, fontSize]);
  useLayoutEffect(() => {
    if (focused && !findOpen) view?.terminal.focus();
  }, [view, focused, findOpen]);

  return (
    <div className="terminal-view">
      <TerminalMenu view={view} live={live}>
        <div ref={parent} className="terminal-view" />
      </TerminalMenu>
      {view && findOpen && <FindBar view={view} scheme={scheme} onClose={onFindClose} />}
      {view && <Notices view={view} />}
    </div>
  );
}

/** Fills its parent with the session's terminal. */
export function TerminalView(props: Props) {
  return useStore(fontsReady) ? <LoadedView {...props} /> : null;
}
