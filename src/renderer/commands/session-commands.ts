import {
  Columns2,
  Flag,
  Forward,
  GitFork,
  Pencil,
  Play,
  Repeat,
  RotateCcw,
  Server,
  Square,
  Timer,
  TimerOff,
  Trash2,
} from 'lucide-react';
import { openHandOff } from '../history/actions.ts';
import { api } from '../host/connection.ts';
import { harnessOf, interruptedSessions, isAgent, takesPrompts, useHost } from '../host/host-store.ts';
import * as sessions from '../sessions/actions.ts';
import { chooseContinuation } from '../sessions/limit.ts';
import { openDialog, useOverlays } from '../ui/overlays.ts';

import type { Command } from './command.ts';

const host = useHost.getState;

export const SESSION_COMMANDS = {
  'open-beside': {
    title: 'Open in a split',
    icon: Columns2,
    action: ({ session, place }) => place === 'sidebar' && session && (() => sessions.showBeside(session)),
  },
  rename: {
    title: 'Rename session',
    icon: Pencil,
    action: ({ session, place }) =>
      session && (() => useOverlays.setState({ renaming: { id: session.id, place } })),
  },
  fork: {
    title: 'Fork session',
    icon: GitFork,
    action: ({ session }) =>
      session &&
      harnessOf(host(), session)?.capabilities.includes('fork') &&
      (() => sessions.forkSession(session)),
  },
  'hand-off': {
    title: 'Hand off to another harness',
    icon: Forward,
    action({ session }) {
      if (!session?.nativeId || !harnessOf(host(), session)?.capabilities.includes('transcript'))
        return false;
      const source = { harness: session.harness, id: session.nativeId, host: session.host };
      return () => openHandOff(source);
    },
  },
  goal: {
    title: 'Goal',
    icon: Flag,
    action: ({ session }) =>
      session && (takesPrompts(host(), session) || !!session.goal) && (() => openDialog('goal', session.id)),
  },
  loop: {
    title: 'Repeat a prompt',
    icon: Repeat,
    action: ({ session }) =>
      session && takesPrompts(host(), session) && (() => openDialog('loop', session.id)),
  },
  rewind: {
    title: 'Rewind files',
    icon: RotateCcw,
    action: ({ session }) => session && isAgent(host(), session) && (() => openDialog('rewind', session.id)),
  },
  move: {
    title: 'Move to another machine',
    icon: Server,
    action: ({ session }) =>
      session &&
      isAgent(host(), session) &&
      host().projects.some((project) => project.host !== session.host) &&
      (() => openDialog('move', session.id)),
  },
  'continue-after-limit': {
    title: 'Continue after a usage limit',
    icon: Timer,
    action: ({ session }) => chooseContinuation(session, true),
  },
  'stay-after-limit': {
    title: 'Do not continue after a usage limit',
    icon: TimerOff,
    action: ({ session }) => chooseContinuation(session, false),
  },
  resume: {
    title: 'Resume session',
    icon: Play,
    key: 'R',
    action: ({ session }) => session?.state === 'exited' && (() => sessions.resumeSession(session)),
  },
  'resume-all': {
    title: 'Resume all interrupted sessions',
    icon: Play,
    action: () => interruptedSessions(host()).length > 0 && sessions.resumeInterrupted,
  },
  stop: {
    title: 'Stop session',
    icon: Square,
    action: ({ session }) => session?.end === null && (() => api.call('sessions.stop', { id: session.id })),
  },
  remove: {
    title: 'Remove session',
    icon: Trash2,
    danger: true,
    action: ({ session }) => session && (() => sessions.removeSession(session)),
  },
} satisfies Record<string, Command>;
