import { create } from 'zustand';
import type { HostState, Session } from '../../shared/model.ts';
import { isPlainTerminal } from '../harnesses/availability.ts';
import { api } from './connection.ts';

/** Sessions are kept by id, so that an event changes the identity of one of them only. */
export type Host = Omit<HostState, 'sessions'> & { sessions: ReadonlyMap<string, Session> };

/** Empty until `watchHost` resolves. No screen that reads it is drawn before that. */
export const useHost = create<Host>(() => ({}) as Host);

export async function watchHost(): Promise<void> {
  const { sessions, ...rest } = await api.call('state.watch', {});
  useHost.setState({ ...rest, sessions: new Map(sessions.map((session) => [session.id, session])) });
}

api.on('state', (changes) => useHost.setState(changes));
api.on('session', (session) =>
  useHost.setState(({ sessions }) => ({ sessions: new Map(sessions).set(session.id, session) })),
);
api.on('sessionRemoved', ({ id }) => {
  const sessions = new Map(useHost.getState().sessions);
  sessions.delete(id);
  useHost.setState({ sessions });
});

export function useSession(id: string | null): Session | undefined {
  return useHost((host) => (id === null ? undefined : host.sessions.get(id)));
}

export function harnessOf(host: Host, session: Session) {
  return host.harnesses.find((harness) => harness.id === session.harness);
}

export function isAgent(host: Host, session: Session): boolean {
  const harness = harnessOf(host, session);
  return harness !== undefined && !isPlainTerminal(harness);
}

/** A shell would run the words as a command. */
export function takesPrompts(host: Host, session: Session): boolean {
  const harness = harnessOf(host, session);
  return !session.end && harness?.capabilities.includes('send') === true && isAgent(host, session);
}

/** The assistant's chat is listed with the others only while it has a terminal. */
export const isInPanel = ({ isChat, end }: Session) => isChat && end !== null;

/** Oldest first, each followed by those it started. A change of state never moves a row from under the pointer. */
export function sessionsOf(host: Host, projectId: string): Session[] {
  const sessions = [...host.sessions.values()]
    .filter((session) => session.projectId === projectId && !isInPanel(session))
    .sort((a, b) => a.createdAt - b.createdAt || a.id.localeCompare(b.id));
  const children = Map.groupBy(sessions, (session) => parentOf(host, session));
  const under = (parent?: Session): Session[] =>
    (children.get(parent) ?? []).flatMap((session) => [session, ...under(session)]);
  return under();
}

/** None once the parent has been removed. */
function parentOf(host: Host, { parentId }: Session): Session | undefined {
  return parentId === null ? undefined : host.sessions.get(parentId);
}

export function depthOf(host: Host, session: Session): number {
  const parent = parentOf(host, session);
  return parent ? depthOf(host, parent) + 1 : 0;
}

export function sessionsInOrder(host: Host): Session[] {
  return host.projects.flatMap((project) => sessionsOf(host, project.id));
}

/** The one that has waited longest comes first. */
export function waitingSessions(host: Host): Session[] {
  return host.inbox.sessionsWaiting.flatMap((id) => host.sessions.get(id) ?? []);
}

export function interruptedSessions(host: Host): Session[] {
  return [...host.sessions.values()].filter((session) => session.end?.reason === 'interrupted');
}
