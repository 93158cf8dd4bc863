import { useSyncExternalStore } from 'react';

/** The same width as in the style sheets. */
export const narrowScreen = matchMedia('(width < 700px)');

function hookFor(source: EventTarget, event: string, read: () => boolean): () => boolean {
  const subscribe = (listener: () => void) => {
    source.addEventListener(event, listener);
    return () => source.removeEventListener(event, listener);
  };
  return () => useSyncExternalStore(subscribe, read);
}

export const useNarrowScreen = hookFor(narrowScreen, 'change', () => narrowScreen.matches);

export const touchScreen = matchMedia('(pointer: coarse)');
