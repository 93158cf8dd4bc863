import { RotateCcw, SquarePen, SquareTerminal, X } from 'lucide-react';
import { type KeyboardEvent, useCallback, useState } from 'react';
import type { Chat } from '../../shared/assistant-api.ts';
import { listItems } from '../../shared/inbox.ts';
import type { Project } from '../../shared/model.ts';
import { runCommand } from '../commands/run.ts';
import { api } from '../host/connection.ts';
import { useHost, useSession } from '../host/host-store.ts';
import { useLive } from '../host/use-live.ts';
import { ItemCard } from '../inbox/item-card.tsx';
import { draftProject } from '../launcher/actions.ts';
import { focusedSessionId, show, useLayout } from '../layout/layout-store.ts';
import { withConsent } from '../sessions/actions.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { openSettingsAt } from '../settings/page.ts';
import { focusPane, isComposing } from '../ui/focus.ts';
import { confirmDanger, openDialog } from '../ui/overlays.ts';
import { sendToChat, setDraft, setError, useComposing } from './actions.ts';
import { Context } from './context.tsx';
import { Entry } from './entry.tsx';
import { useChat } from './use-chat.ts';
import '../layout/side-panel.css';
import './assistant.css';

export function Assistant() {
  const paneId = useLayout(focusedSessionId);
  const pane = useSession(paneId);
  const opened = useComposing((composing) => composing.opened);
  const lastProject = useLayout((layout) => layout.lastProject);
  const wanted = (opened?.beside === paneId && opened.project) || pane?.projectId;
  const project = useHost(
    ({ projects }) => projects.find(({ id }) => id === wanted) ?? draftProject(projects, lastProject),
  );
  return (
    <aside className="side-panel assistant" aria-label="Assistant">
      {project && <OfProject key={project.id} project={project} pane={pane?.id} />}
    </aside>
  );
}

function OfProject({ project, pane }: { project: Project; pane: string | undefined }) {
  const { id } = project;
  const chat = useChat(id);
  const session = useSession(chat?.sessionId ?? null);
  const attempt = (act: () => Promise<unknown>) => () => act().catch((error) => setError(id, error));
  const isAtRest = session?.end && !chat?.isBusy;
  const button = (label: string, Icon: typeof X, onClick: () => unknown) => (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon aria-hidden />
    </button>
  );
  async function toTerminal() {
    const resumed = await withConsent((consent) =>
      api.call('assistant.toTerminal', { project: id, consent }),
    );
    if (resumed) show(resumed.id);
  }
  return (
    <>
      <header>
        <h2>Assistant</h2>
        <span className="note truncate grow">{project.name}</span>
        {isAtRest && project.host === null && (
          <>
            {button('Rewind its edits', RotateCcw, () => openDialog('rewind', session.id))}
            {button('Continue in a terminal', SquareTerminal, attempt(toTerminal))}
          </>
        )}
        {isAtRest &&
          button(
            'New conversation',
            SquarePen,
            attempt(() => api.call('assistant.clear', { project: id })),
          )}
        {button('Close assistant', X, () => runCommand('assistant'))}
      </header>
      <div className="chat" role="log" aria-label="Conversation">
        <div>
          {chat && <Notices project={project} chat={chat} />}
          {chat?.entries.map((entry, at) => (
            <Entry key={at} entry={entry} />
          ))}
          {chat?.isBusy && chat.sessionId && <Approvals sessionId={chat.sessionId} />}
          {session?.end === null && (
            <p className="note">The conversation is open in a terminal. Stop that to go on here.</p>
          )}
        </div>
      </div>
      <Composer project={id} pane={pane} isBusy={chat?.isBusy ?? false} />
    </>
  );
}

function Notices({ project, chat }: { project: Project; chat: Chat }) {
  async function trust() {
    const body =
      'They are programs, and run as you without asking. This adds "assistantExtensions" to .reins/config.json, which must be trusted.';
    if (await confirmDanger('Load this project’s extensions and skills?', body, 'Load them'))
      await api.call('settings.set', { project: project.id, path: ['assistantExtensions'], value: true });
  }
  return (
    <>
      {chat.entries.length === 0 && (
        <p className="note">
          {project.host === null
            ? 'Ask about this project. The assistant can read and edit its files, and asks before it runs a command.'
            : `Ask about this project. The assistant has no tools on ${project.host}, so it cannot read or change its files.`}
        </p>
      )}
      {chat.needsTrust && (
        <p className="note">
          This project’s own extensions and skills are left out.{' '}
          <button
            type="button"
            className="link"
            onClick={() => trust().catch((error) => setError(project.id, error))}
          >
            Trust them
          </button>
        </p>
      )}
      {chat.notices.map((notice) => (
        <p key={notice} className="note" data-tone="warning">
          {notice}
        </p>
      ))}
    </>
  );
}

function Approvals({ sessionId }: { sessionId: string }) {
  const { value: items = [] } = useLive(
    'inbox',
    useCallback(() => listItems(api, 'waiting'), []),
  );
  const own = items.filter((item) => item.sessionId === sessionId);
  return own.length > 0 ? (
    own.map((item) => <ItemCard key={item.id} item={item} />)
  ) : (
    <p className="note">Working…</p>
  );
}

function Composer({ project, pane, isBusy }: { project: string; pane: string | undefined; isBusy: boolean }) {
  const text = useComposing(({ drafts }) => drafts[project] ?? '');
  const error = useComposing(({ errors }) => errors[project]);
  const { model, privacy } = useHost((host) => host.settings.assistant);
  const [showsContext, showContext] = useState(false);
  const canSend = !isBusy && text.trim() !== '';

  function send() {
    setDraft(project, '');
    sendToChat(project, text, pane);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') focusPane();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    if (canSend) send();
  }

  return (
    <div className="chat-composer">
      {showsContext && <Context project={project} pane={pane} />}
      <ErrorNote error={error} />
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the panel is opened in order to ask something
        autoFocus
        className="input"
        aria-label="Ask the assistant"
        placeholder="Ask something"
        value={text}
        onChange={({ target }) => setDraft(project, target.value)}
        onKeyDown={onKeyDown}
      />
      <footer>
        <button
          type="button"
          className="picker"
          title="Choose the model"
          onClick={() => openSettingsAt('assistant')}
        >
          <span className="truncate">{model ?? 'Set up a model'}</span>
        </button>
        <button
          type="button"
          className="picker"
          aria-pressed={showsContext}
          onClick={() => showContext(!showsContext)}
        >
          {privacy ? 'No context' : 'Context'}
        </button>
        <span className="grow" />
        {isBusy ? (
          <button type="button" className="button" onClick={() => api.notify('assistant.stop', { project })}>
            Stop
          </button>
        ) : (
          <button type="button" className="button" data-kind="primary" disabled={!canSend} onClick={send}>
            Send
          </button>
        )}
      </footer>
    </div>
  );
}
