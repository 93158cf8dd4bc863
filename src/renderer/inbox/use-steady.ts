import { type RefObject, useLayoutEffect, useState } from 'react';

/** Longer than it takes to see that something has moved, and to hold back a click. */
const STEADY_MS = 500;

const watched = new Map<Element, { top: number; unsettle(): void }>();
const topOf = (element: Element) => Math.round(element.getBoundingClientRect().top);

/** Call when cards may have come, gone or changed places. A change of size is noticed without it. */
export function noticeShifts(): void {
  for (const [element, watch] of watched) {
    const top = topOf(element);
    if (top !== watch.top) watch.unsettle();
    watch.top = top;
  }
}

const sizes = new ResizeObserver(noticeShifts);

// Scrolling is the user's own doing.
addEventListener(
  'scroll',
  () => {
    for (const [element, watch] of watched) watch.top = topOf(element);
  },
  true,
);

/** False for a moment after the controls appear or move, when a click on them was aimed at something else. */
export function useSteady(controls: RefObject<HTMLElement | null>): boolean {
  const [steady, setSteady] = useState(false);
  useLayoutEffect(() => {
    const element = controls.current;
    if (!element) return;
    let timer: number | undefined;
    const unsettle = () => {
      setSteady(false);
      clearTimeout(timer);
      timer = setTimeout(setSteady, STEADY_MS, true);
    };
    unsettle();
    watched.set(element, { top: topOf(element), unsettle });
    return () => {
      clearTimeout(timer);
      watched.delete(element);
    };
  }, [controls]);
  return steady;
}

/** A `ref` for an element whose change of size can move controls. */
export function watchSize(element: HTMLElement | null) {
  if (!element) return;
  sizes.observe(element);
  return () => sizes.unobserve(element);
}
