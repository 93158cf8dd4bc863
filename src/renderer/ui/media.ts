import { useSyncExternalStore } from 'react';

/** The same width as in the style sheets. */
export const narrowScreen = matchMedia('(width < 700px)');

/** Too small for the sidebar, a terminal and a panel side by side. */
export const smallWindow = matchMedia('(700px <= width < 1100px)');

function hookFor(source: EventTarget, event: string, read: () => boolean): () => boolean {
  const subscribe = (listener: () => void) => {
    source.addEventListener(event, listener);
    return () => source.removeEventListener(event, listener);
  };
  return () => useSyncExternalStore(subscribe, read);
}

export const useNarrowScreen = hookFor(narrowScreen, 'change', () => narrowScreen.matches);

export const touchScreen = matchMedia('(pointer: coarse)');
