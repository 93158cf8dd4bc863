import { sizeForBox } from '../terminal/measure.ts';

/** The size that a terminal will have in a pane, so that a CLI draws its first screen only once. */
export function sizeOfPane(paneId: string) {
  const body = document.querySelector(`[data-pane-id="${CSS.escape(paneId)}"] .pane-body`);
  return body ? sizeForBox(body) : undefined;
}
