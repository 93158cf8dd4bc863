import { X } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { Session } from '../../shared/model.ts';
import { runCommand } from '../commands/run.ts';
import { useSession } from '../host/host-store.ts';
import { focusedSessionId, useLayout } from './layout-store.ts';
import './side-panel.css';

export interface PanelProps {
  session: Session;
  /** The button for the end of its header. */
  close: ReactNode;
}

interface Props {
  id: 'changes' | 'checks';
  title: string;
  content: ComponentType<PanelProps>;
}

/** A panel beside the terminals, about the focused session. */
export function SidePanel({ id, title, content: Content }: Props) {
  const session = useSession(useLayout(focusedSessionId));
  const close = (
    <button type="button" className="icon-button" aria-label={`Close ${id}`} onClick={() => runCommand(id)}>
      <X aria-hidden />
    </button>
  );
  return (
    <aside className={`side-panel ${id}`} aria-label={title}>
      {session ? (
        <Content key={session.id} session={session} close={close} />
      ) : (
        <>
          <header>
            <h2 className="grow">{title}</h2>
            {close}
          </header>
          <p className="note">This pane has no session.</p>
        </>
      )}
    </aside>
  );
}
