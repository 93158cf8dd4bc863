import {
  ALargeSmall,
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  BellOff,
  BellRing,
  CalendarClock,
  ChartColumn,
  ChevronDown,
  ChevronUp,
  Columns2,
  FileDiff,
  Flag,
  FlaskConical,
  FolderGit2,
  FolderMinus,
  FolderPlus,
  Forward,
  GitFork,
  History,
  Inbox,
  List,
  ListChecks,
  LogOut,
  type LucideIcon,
  Maximize2,
  MessageCircleQuestion,
  Minimize2,
  PanelLeft,
  PanelRight,
  Pencil,
  Play,
  Plus,
  Power,
  RefreshCw,
  Repeat,
  RotateCcw,
  Rows2,
  Search,
  SendHorizontal,
  Server,
  Settings,
  Smartphone,
  Sparkles,
  Square,
  SquareKanban,
  SquareTerminal,
  SunMoon,
  TextSearch,
  Timer,
  TimerOff,
  Trash2,
  WandSparkles,
  X,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import type { Project, Session } from '../../shared/model.ts';
import { currentScheme } from '../app/theme.ts';
import { explain } from '../assistant/actions.ts';
import { openHandOff } from '../history/actions.ts';
import { api, isDesktop } from '../host/connection.ts';
import {
  harnessOf,
  interruptedSessions,
  isAgent,
  takesPrompts,
  useHost,
  waitingSessions,
} from '../host/host-store.ts';
import { openInbox } from '../inbox/actions.ts';
import { openLauncher, openTerminal } from '../launcher/actions.ts';
import { canSplit, closePane, selectPane, setSidePanel, split, useLayout } from '../layout/layout-store.ts';
import { growPane, neighbourOf, type Side } from '../layout/tree.ts';
import { openPrompts } from '../prompts/actions.ts';
import * as sessions from '../sessions/actions.ts';
import { chooseContinuation } from '../sessions/limit.ts';
import { installCommand } from '../settings/install-command.ts';
import { openSettingsAt } from '../settings/page.ts';
import { focusSidebar } from '../sidebar/sidebar-focus.ts';
import { resetZoom, zoom } from '../terminal/font.ts';
import { selectionIn } from '../terminal/spare-display.ts';
import { focusPane } from '../ui/focus.ts';
import { openDialog, type RenamePlace, useOverlays } from '../ui/overlays.ts';
import { useErrors } from '../ui/toasts.tsx';

/** What a command acts on: the row or pane whose menu it came from, or else the focused pane. */
export interface Target {
  paneId: string;
  session: Session | undefined;
  project: Project | undefined;
  place: RenamePlace;
}

export interface Command {
  title: string;
  icon: LucideIcon;
  /** See `isShortcut` for the modifiers. C and V belong to the terminal. */
  key?: string;
  danger?: boolean;
  /** Gives the action, or nothing where the command does not apply. */
  action(target: Target): (() => unknown) | false | undefined;
}

const host = useHost.getState;
const layout = useLayout.getState;

function moveFocus(side: Side, title: string, icon: LucideIcon, key: string): Command {
  return {
    title,
    icon,
    key,
    action({ paneId }) {
      const next = neighbourOf(layout().root, paneId, side);
      return next !== undefined && (() => selectPane(next));
    },
  };
}

function resize(steps: number): Command['action'] {
  return ({ paneId }) =>
    layout().root.kind === 'split' &&
    (() => useLayout.setState({ root: growPane(layout().root, paneId, steps) }));
}

function toggle(panel: 'sidebarOpen' | 'detailsOpen'): void {
  useLayout.setState({ [panel]: !layout()[panel] });
  focusPane();
}

function find({ id }: Session): void {
  useOverlays.setState({ finding: id });
  // A find bar that is open already does not take the keyboard by itself.
  document.querySelector<HTMLElement>('.pane[data-focused] input')?.focus();
}

function renameProject({ id }: Project): void {
  useLayout.setState({ sidebarOpen: true });
  useOverlays.setState({ renaming: { id, place: 'sidebar' } });
}

const TABLE = {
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

  find: {
    title: 'Find in terminal',
    icon: TextSearch,
    key: 'F',
    action: ({ session }) => session && (() => find(session)),
  },
  'zoom-in': { title: 'Zoom terminals in', icon: ZoomIn, key: '+', action: () => () => zoom(1) },
  'zoom-out': { title: 'Zoom terminals out', icon: ZoomOut, key: '-', action: () => () => zoom(-1) },
  'zoom-reset': { title: 'Reset zoom', icon: ALargeSmall, key: '0', action: () => resetZoom },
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

  'split-right': {
    title: 'Split right',
    icon: Columns2,
    key: 'D',
    action: ({ paneId, project }) => project && canSplit(layout()) && (() => split(paneId, 'row')),
  },
  'split-down': {
    title: 'Split down',
    icon: Rows2,
    key: 'S',
    action: ({ paneId, project }) => project && canSplit(layout()) && (() => split(paneId, 'column')),
  },
  'close-pane': {
    title: 'Close pane',
    icon: X,
    key: 'W',
    action: ({ paneId, project }) => project && (() => closePane(paneId)),
  },
  'focus-left': moveFocus('left', 'Focus the pane to the left', ArrowLeft, 'ArrowLeft'),
  'focus-right': moveFocus('right', 'Focus the pane to the right', ArrowRight, 'ArrowRight'),
  'focus-up': moveFocus('up', 'Focus the pane above', ArrowUp, 'ArrowUp'),
  'focus-down': moveFocus('down', 'Focus the pane below', ArrowDown, 'ArrowDown'),
  grow: { title: 'Make pane larger', icon: Maximize2, action: resize(1) },
  shrink: { title: 'Make pane smaller', icon: Minimize2, action: resize(-1) },
  sidebar: {
    title: 'Toggle sidebar',
    icon: PanelLeft,
    key: 'B',
    action: ({ project }) => project && (() => toggle('sidebarOpen')),
  },
  'focus-sidebar': {
    title: 'Focus sidebar',
    icon: List,
    key: 'E',
    action: ({ project }) => project && focusSidebar,
  },
  details: {
    title: 'Toggle details',
    icon: PanelRight,
    key: 'I',
    action: ({ project }) => project && (() => toggle('detailsOpen')),
  },
  changes: {
    title: 'Toggle changes',
    icon: FileDiff,
    key: 'Backslash',
    action: ({ project }) => project && (() => setSidePanel('changesOpen')),
  },
  checks: {
    title: 'Toggle checks',
    icon: ListChecks,
    key: 'Quote',
    action: ({ project }) => project && (() => setSidePanel('checksOpen')),
  },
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

  assistant: {
    title: 'Toggle assistant',
    icon: Sparkles,
    key: 'Slash',
    action: ({ project }) => project && (() => setSidePanel('assistantOpen')),
  },
  suggest: {
    title: 'Words to a command',
    icon: WandSparkles,
    key: ';',
    action: ({ session }) => session?.end === null && (() => openDialog('suggest', session.id)),
  },
  explain: {
    title: 'Explain the selection',
    icon: MessageCircleQuestion,
    action: ({ session }) =>
      session && selectionIn(session.id) !== '' && (() => explain(session, selectionIn(session.id))),
  },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof TABLE;

/** The one table behind shortcuts, the palette, menus and buttons. */
export const COMMANDS: Record<CommandId, Command> = TABLE;
export const COMMAND_IDS = Object.keys(TABLE) as CommandId[];
