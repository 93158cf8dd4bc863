import { ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import { isPlainTerminal } from '../harnesses/availability.ts';
import { useHost } from '../host/host-store.ts';
import { focusedSessionId, show, useLayout } from '../layout/layout-store.ts';
import { launchSession } from '../sessions/actions.ts';
import { useDraft } from './draft.ts';

export function draftProject(projects: Project[], lastId: string | null): Project | undefined {
  return projects.find(({ id }) => id === lastId) ?? projects[0];
}

export function openLauncher(project: Project): void {
  const cameFrom = focusedSessionId(useLayout.getState());
  useDraft.setState(cameFrom ? { cameFrom, error: undefined } : { error: undefined });
  useLayout.setState({ lastProject: project.id });
  show(null);
}

export function leaveLauncher(): void {
  const { cameFrom } = useDraft.getState();
  if (cameFrom && useHost.getState().sessions.has(cameFrom)) show(cameFrom);
}

export async function openTerminal(project: Project, paneId: string): Promise<void> {
  const harness = useHost.getState().harnesses.find(isPlainTerminal);
  if (!harness) throw new ReinsError('not-found', 'This build of Reins has no plain terminal.');
  await launchSession({ project: project.id, profile: harness.defaultProfile }, paneId);
}
