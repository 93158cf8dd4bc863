import { SessionView, type ViewOptions } from './session-view.ts';

/** A full scrollback costs about 20 MB in each. */
const MAX_HIDDEN_VIEWS = 4;

/** Oldest first. */
const hidden: SessionView[] = [];

export function showView(sessionId: string, parent: HTMLElement, options: ViewOptions): SessionView {
  const index = hidden.findIndex((view) => view.sessionId === sessionId);
  const view = (index >= 0 && hidden.splice(index, 1)[0]) || new SessionView(sessionId, parent, options);
  view.show(parent);
  return view;
}

/** Keeps the view for a while, so that switching back to its session is instant. */
export function hideView(view: SessionView): void {
  view.hide();
  if (hidden.push(view) > MAX_HIDDEN_VIEWS) hidden.shift()?.dispose();
}
