import { Display } from './display.ts';

/** A pane that goes to the launcher and back, or is split, needs a display again at once. */
let spare: Display | undefined;
const shown = new Set<Display>();

export function takeDisplay(parent: HTMLElement): Display {
  const display = spare ?? new Display(parent);
  spare = undefined;
  display.mount(parent);
  shown.add(display);
  return display;
}

export function releaseDisplay(display: Display): void {
  display.unmount();
  shown.delete(display);
  spare?.terminal.dispose();
  spare = display;
}

const terminalOf = (sessionId: string) =>
  [...shown].find(({ view }) => view?.sessionId === sessionId)?.terminal;

export function selectionIn(sessionId: string): string {
  return terminalOf(sessionId)?.getSelection().trim() ?? '';
}

/** Puts a line at the session's cursor, as a paste would. It leaves out whatever could submit it. */
export function insertLine(sessionId: string, text: string): void {
  terminalOf(sessionId)?.paste(text.replace(/\p{Cc}/gu, ' '));
}
