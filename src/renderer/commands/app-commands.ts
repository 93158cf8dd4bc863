import {
  BellOff,
  BellRing,
  CalendarClock,
  ChartColumn,
  ChevronDown,
  ChevronUp,
  FlaskConical,
  FolderGit2,
  FolderMinus,
  FolderPlus,
  History,
  Inbox,
  LogOut,
  Pencil,
  Plus,
  Power,
  RefreshCw,
  Search,
  SendHorizontal,
  Settings,
  Smartphone,
  SquareKanban,
  SquareTerminal,
  SunMoon,
} from 'lucide-react';
import type { Project } from '../../shared/model.ts';
import { currentScheme } from '../app/theme.ts';
import { api, isDesktop } from '../host/connection.ts';
import { useHost, waitingSessions } from '../host/host-store.ts';
import { openInbox } from '../inbox/actions.ts';
import { openLauncher, openTerminal } from '../launcher/actions.ts';
import { useLayout } from '../layout/layout-store.ts';
import { openPrompts } from '../prompts/actions.ts';
import * as sessions from '../sessions/actions.ts';
import { installCommand } from '../settings/install-command.ts';
import { openSettingsAt } from '../settings/page.ts';
import { openDialog, useOverlays } from '../ui/overlays.ts';
import { useErrors } from '../ui/toasts.tsx';

import type { Command } from './command.ts';

const host = useHost.getState;

function renameProject({ id }: Project): void {
  useLayout.setState({ sidebarOpen: true });
  useOverlays.setState({ renaming: { id, place: 'sidebar' } });
}

export const NAVIGATION_COMMANDS = {
  'new-session': {
    title: 'New session',
    icon: Plus,
    key: 'N',
    action: ({ project }) => project && (() => openLauncher(project)),
  },
  'new-terminal': {
    title: 'New terminal',
    icon: SquareTerminal,
    key: 'T',
    action: ({ project, paneId }) => project && (() => openTerminal(project, paneId)),
  },
  palette: {
    title: 'Search and commands',
    icon: Search,
    key: 'K',
    action: () => () => openDialog('palette'),
  },
  inbox: { title: 'Inbox', icon: Inbox, key: 'L', action: () => () => openInbox() },
  board: { title: 'Board', icon: SquareKanban, key: 'P', action: () => () => openDialog('board') },
  history: { title: 'History', icon: History, key: 'Y', action: () => () => openDialog('history') },
  usage: { title: 'Usage', icon: ChartColumn, key: 'G', action: () => () => openDialog('usage') },
  prompts: {
    title: 'Send and queue prompts',
    icon: SendHorizontal,
    key: 'Period',
    action: ({ session }) => host().sessions.size > 0 && (() => openPrompts(session)),
  },
  waiting: {
    title: 'Go to the session that needs you',
    icon: BellRing,
    key: 'J',
    action: () => waitingSessions(host()).length > 0 && sessions.showWaiting,
  },
  next: {
    title: 'Next session',
    icon: ChevronDown,
    key: 'BracketRight',
    action: () => host().sessions.size > 0 && (() => sessions.showAdjacent(1)),
  },
  previous: {
    title: 'Previous session',
    icon: ChevronUp,
    key: 'BracketLeft',
    action: () => host().sessions.size > 0 && (() => sessions.showAdjacent(-1)),
  },
} satisfies Record<string, Command>;

export const APP_COMMANDS = {
  schedules: {
    title: 'Schedules',
    icon: CalendarClock,
    action: ({ project }) => project && (() => openDialog('schedules')),
  },
  evals: {
    title: 'Evaluate agents',
    icon: FlaskConical,
    action: ({ project }) => project && (() => openDialog('evals')),
  },
  worktrees: { title: 'Worktrees', icon: FolderGit2, action: () => () => openDialog('worktrees') },

  'add-project': {
    title: 'Add project',
    icon: FolderPlus,
    key: 'O',
    action: () => () => openDialog('add-project'),
  },
  'rename-project': {
    title: 'Rename project',
    icon: Pencil,
    action: ({ project }) => project && (() => renameProject(project)),
  },
  'remove-project': {
    title: 'Remove project',
    icon: FolderMinus,
    danger: true,
    action: ({ project }) => project && (() => api.call('projects.remove', { project: project.id })),
  },

  settings: { title: 'Settings', icon: Settings, key: 'Comma', action: () => () => openDialog('settings') },
  web: {
    title: 'Browser and phone access',
    icon: Smartphone,
    action: () => isDesktop && (() => openSettingsAt('web')),
  },
  'install-command': {
    title: 'Install the reins command',
    icon: SquareTerminal,
    action: () => isDesktop && installCommand,
  },
  theme: {
    title: 'Switch between light and dark theme',
    icon: SunMoon,
    action: () => () =>
      api.call('settings.set', { path: ['theme'], value: currentScheme() === 'dark' ? 'light' : 'dark' }),
  },
  recheck: {
    title: 'Look for CLIs again',
    icon: RefreshCw,
    action: () => () => api.call('harnesses.refresh', {}),
  },
  'dismiss-errors': {
    title: 'Dismiss errors',
    icon: BellOff,
    action: () => useErrors.getState().messages.length > 0 && (() => useErrors.setState({ messages: [] })),
  },
  quit: {
    title: 'Quit and leave agents running',
    icon: LogOut,
    action: () => () => api.call('host.quit', { stopAll: false }),
  },
  'stop-all-and-quit': {
    title: 'Stop all and quit',
    icon: Power,
    danger: true,
    action: () => sessions.stopAllAndQuit,
  },
} satisfies Record<string, Command>;
