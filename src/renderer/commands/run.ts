import { api, connection } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { goToTerminal, openInbox } from '../inbox/actions.ts';
import { draftProject } from '../launcher/actions.ts';
import { focusedSessionId, useLayout } from '../layout/layout-store.ts';
import { takesShortcuts } from '../ui/focus.ts';
import { closeDialog, useOverlays } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';
import type { Target } from './command.ts';
import { commandPressed } from './shortcuts.ts';
import { COMMANDS, type CommandId } from './table.ts';

/** Fills in what the caller left open from the focused pane. */
export function resolveTarget(given: Partial<Target> = {}): Target {
  const host = useHost.getState();
  const layout = useLayout.getState();
  const session = given.session ?? host.sessions.get(focusedSessionId(layout) ?? '');
  const project =
    given.project ??
    host.projects.find(({ id }) => id === session?.projectId) ??
    draftProject(host.projects, layout.lastProject);
  return { paneId: given.paneId ?? layout.focusedPane, place: given.place ?? 'pane', session, project };
}

export function applies(id: CommandId, target?: Partial<Target>): boolean {
  return Boolean(COMMANDS[id].action(resolveTarget(target)));
}

export function runCommand(id: CommandId, target?: Partial<Target>): void {
  const action = COMMANDS[id].action(resolveTarget(target));
  if (action) (async () => action())().catch(showError);
}

/** In a field with text, the arrow shortcuts keep their meaning of moving or extending the selection. */
function editsText({ key, target }: KeyboardEvent): boolean {
  const field = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
  return key.startsWith('Arrow') && field && target.value !== '' && !target.closest('.xterm');
}

function onKeyDown(event: KeyboardEvent): void {
  if (takesShortcuts(event.target)) return;
  const id = commandPressed(event);
  if (!id || editsText(event)) return;
  event.preventDefault();
  event.stopPropagation();
  const { dialog, questions } = useOverlays.getState();
  if (questions.length > 0 || connection.getState() !== 'open') return;
  if (dialog) closeDialog();
  if (dialog !== id) runCommand(id);
}

export function listenForCommands(): void {
  // Capturing, so that a terminal never sees a shortcut.
  addEventListener('keydown', onKeyDown, { capture: true });
  api.on('command', ({ name, project, session }) => {
    const { projects, sessions } = useHost.getState();
    if (name === 'inbox') openInbox(session);
    else if (name !== 'show-session')
      runCommand(name, { project: projects.find(({ id }) => id === project) });
    else if (session && sessions.has(session)) goToTerminal(session);
  });
}
