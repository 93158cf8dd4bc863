import { Display } from './display.ts';

/** A pane that goes to the launcher and back, or is split, needs a display again at once. */
let spare: Display | undefined;

export function takeDisplay(parent: HTMLElement): Display {
  const display = spare ?? new Display(parent);
  spare = undefined;
  display.mount(parent);
  return display;
}

export function releaseDisplay(display: Display): void {
  display.unmount();
  spare?.terminal.dispose();
  spare = display;
}
