import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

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

/**
 * For a moment after the controls appear or move, a click on them was aimed at something else. `steady` is for
 * drawing. `ifSteady` looks again at the click, which can come before the next draw.
 */
export function useSteady(controls: RefObject<HTMLElement | null>) {
  const [steady, setSteady] = useState(false);
  const moving = useRef(true);
  useLayoutEffect(() => {
    const element = controls.current;
    if (!element) return;
    let timer: number | undefined;
    const unsettle = () => {
      moving.current = true;
      setSteady(false);
      clearTimeout(timer);
      timer = setTimeout(() => {
        moving.current = false;
        setSteady(true);
      }, STEADY_MS);
    };
    unsettle();
    watched.set(element, { top: topOf(element), unsettle });
    return () => {
      clearTimeout(timer);
      watched.delete(element);
    };
  }, [controls]);
  const ifSteady = (act: () => void) => () => {
    noticeShifts();
    if (!moving.current) act();
  };
  return { steady, ifSteady };
}

/** A `ref` for an element whose change of size can move controls. */
export function watchSize(element: HTMLElement | null) {
  if (!element) return;
  sizes.observe(element);
  return () => sizes.unobserve(element);
}
