import { useLayoutEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { CopyButton } from '../ui/copy-button.tsx';
import { touchScreen } from '../ui/media.ts';
import type { Display } from './display.ts';
import { FindBar } from './find-bar.tsx';
import { useFontsReady } from './font.ts';
import { IS_MAC } from './keys.ts';
import { releaseDisplay, takeDisplay } from './spare-display.ts';
import { TerminalMenu } from './terminal-menu.tsx';
import { TouchKeys } from './touch-keys.tsx';
import './terminal.css';

interface Props {
  sessionId: string;
  live: boolean;
  /** Takes the keyboard whenever it turns true. */
  focused: boolean;
  findOpen: boolean;
  onFindClose(): void;
}

function Notices({ display }: { display: Display }) {
  const { link, problem, message } = useStore(display.notices);
  if (problem) {
    return (
      <p className="terminal-notice" role="alert">
        {problem}
      </p>
    );
  }
  if (link) {
    return (
      <p className="terminal-notice" role="tooltip">
        <span className="terminal-link">{link}</span>
        <span className="terminal-hint">{IS_MAC ? '⌘' : 'Ctrl+'}click to open</span>
      </p>
    );
  }
  if (!message) return null;
  return (
    <output className="terminal-notice terminal-message">
      {message.text}
      {message.offer && <CopyButton key={message.offer} text={message.offer} label="Copy the text" />}
    </output>
  );
}

function LoadedView({ sessionId, live, focused, findOpen, onFindClose }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [display, setDisplay] = useState<Display>();

  useLayoutEffect(() => {
    if (!parent.current) return;
    const taken = takeDisplay(parent.current);
    setDisplay(taken);
    return () => releaseDisplay(taken);
  }, []);
  useLayoutEffect(() => {
    display?.show({ id: sessionId, live });
  }, [display, sessionId, live]);
  useLayoutEffect(() => {
    if (focused && !findOpen && !touchScreen.matches) display?.terminal.focus();
  }, [display, sessionId, focused, findOpen]);

  return (
    <div className="terminal-view">
      <TerminalMenu display={display} live={live}>
        <div ref={parent} className="terminal-box" />
      </TerminalMenu>
      {display && live && touchScreen.matches && <TouchKeys display={display} />}
      {display && findOpen && <FindBar display={display} onClose={onFindClose} />}
      {display && <Notices display={display} />}
    </div>
  );
}

/** Fills its parent with the session's terminal. */
export function TerminalView(props: Props) {
  return useFontsReady() ? <LoadedView {...props} /> : null;
}
