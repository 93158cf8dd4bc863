import type { KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { useLayout } from '../layout/layout-store.ts';
import { focusPane } from '../ui/focus.ts';

const rows = () => [...document.querySelectorAll<HTMLElement>('.project-toggle, .session-row')];

export function focusSidebar(): void {
  flushSync(() => useLayout.setState({ sidebarOpen: true }));
  (rows().find((row) => row.ariaCurrent === 'true') ?? rows()[0])?.focus();
}

export function moveThroughRows(event: KeyboardEvent<HTMLElement>): void {
  // React also sends the keys of a row's menu here, although that is drawn elsewhere.
  if (!(event.target instanceof HTMLElement && event.currentTarget.contains(event.target))) return;
  if (event.key === 'Escape') focusPane();
  const all = rows();
  const index = all.indexOf(event.target);
  const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: all.length - 1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  all[next]?.focus();
}
