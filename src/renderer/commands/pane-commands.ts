import {
  ALargeSmall,
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  Columns2,
  FileDiff,
  List,
  ListChecks,
  type LucideIcon,
  Maximize2,
  MessageCircleQuestion,
  Minimize2,
  PanelLeft,
  PanelRight,
  Rows2,
  Sparkles,
  TextSearch,
  WandSparkles,
  X,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import type { Session } from '../../shared/model.ts';
import { explain } from '../assistant/actions.ts';
import { canSplit, closePane, selectPane, setSidePanel, split, useLayout } from '../layout/layout-store.ts';
import { growPane, neighbourOf, type Side } from '../layout/tree.ts';
import { focusSidebar } from '../sidebar/sidebar-focus.ts';
import { resetZoom, zoom } from '../terminal/font.ts';
import { selectionIn } from '../terminal/spare-display.ts';
import { focusPane } from '../ui/focus.ts';
import { openDialog, useOverlays } from '../ui/overlays.ts';

import type { Command } from './command.ts';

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

export const PANE_COMMANDS = {
  find: {
    title: 'Find in terminal',
    icon: TextSearch,
    key: 'F',
    action: ({ session }) => session && (() => find(session)),
  },
  'zoom-in': { title: 'Zoom terminals in', icon: ZoomIn, key: '+', action: () => () => zoom(1) },
  'zoom-out': { title: 'Zoom terminals out', icon: ZoomOut, key: '-', action: () => () => zoom(-1) },
  'zoom-reset': { title: 'Reset zoom', icon: ALargeSmall, key: '0', action: () => resetZoom },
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
