import { bounded, now } from './measure.ts';

/** Runs in the page. Gives the time of the first painted frame that holds `selector`. */
function painted(selector) {
  return new Promise((resolve) => {
    const done = () => resolve(performance.timeOrigin + performance.now());
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => scheduler.postTask(done, { priority: 'user-blocking' }));
    });
    observer.observe(document.body, { childList: true, subtree: true, attributes: true });
  });
}

export async function timeUntil(window, selector, act) {
  await window.evaluate(`void (globalThis.shown = (${painted})(${JSON.stringify(selector)}))`);
  const start = now();
  const [end] = await Promise.all([bounded(selector, window.evaluate('shown')), act()]);
  return end - start;
}

/** Runs in the page. Gives the length of each frame of a fast scroll. */
async function scroll(selector) {
  const list = document.querySelector(selector);
  const times = [];
  for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 200; frame++) {
    list.scrollTop += 120;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

export const scrollFrames = (window, selector) => window.evaluate(`(${scroll})(${JSON.stringify(selector)})`);
