import type { Terminal } from '@xterm/xterm';

/* The private API that only a drawn xterm has. Each function takes a terminal that is open. */

interface Core {
  _charSizeService: {
    _measureStrategy: { measure(): { width: number; height: number } };
    measure(): void;
  };
  coreService: { decPrivateModes: { cursorBlink?: boolean } };
  _compositionHelper: { _coreService: { triggerDataEvent(): void } };
}

/** xterm multiplies by the pixel ratio and rounds down, which must not lose a whole pixel. */
const NUDGE = 1e-6;

const coreOf = (terminal: Terminal) => (terminal as unknown as { _core: Core })._core;

export function measureLettersWith(terminal: Terminal, measure: () => { width: number; height: number }) {
  const service = coreOf(terminal)._charSizeService;
  service._measureStrategy = {
    measure() {
      const { width, height } = measure();
      return { width: width + NUDGE, height };
    },
  };
  service.measure();
}

/** A program may choose the cursor's shape. A blink would keep an idle window drawing. */
export function keepCursorSteady(terminal: Terminal): void {
  terminal.onWriteParsed(() => {
    coreOf(terminal).coreService.decPrivateModes.cursorBlink = false;
  });
}

/** xterm goes on drawing what an input method composes, but sends none of it. */
export function muteComposition(terminal: Terminal): void {
  coreOf(terminal)._compositionHelper._coreService = { triggerDataEvent() {} };
}
