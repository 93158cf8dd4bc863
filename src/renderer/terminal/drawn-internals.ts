import type { Terminal } from '@xterm/xterm';

/* The private API that only a drawn xterm has. Each function takes a terminal that is open. */

interface Core {
  _charSizeService: {
    _measureStrategy: { measure(): { width: number; height: number } };
    measure(): void;
  };
  _compositionHelper: { _coreService: { triggerDataEvent(): void } };
}

const coreOf = (terminal: Terminal) => (terminal as unknown as { _core: Core })._core;

export function measureLettersWith(terminal: Terminal, measure: () => { width: number; height: number }) {
  const service = coreOf(terminal)._charSizeService;
  service._measureStrategy = { measure };
  service.measure();
}

/** xterm goes on drawing what an input method composes, but sends none of it. */
export function muteComposition(terminal: Terminal): void {
  coreOf(terminal)._compositionHelper._coreService = { triggerDataEvent() {} };
}
