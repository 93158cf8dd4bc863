// These functions are sent to the page as text, so they use nothing from outside themselves.

/** Installs `probe`, which does nothing between measurements and asks for no frame of its own. */
export function installProbe() {
  if (globalThis.probe) return;
  const focusedPane = () => document.querySelector('.pane[data-focused]');

  /** The app has no hook for this. A component above xterm's element keeps the view in its state. */
  function terminal() {
    const holder = [...(focusedPane()?.querySelectorAll('div:has(.xterm)') ?? [])]
      .flatMap((element) => Object.entries(element).filter(([key]) => key.startsWith('__reactFiber')))
      .at(-1);
    for (let fiber = holder?.[1]; fiber; fiber = fiber.return) {
      for (const version of [fiber, fiber.alternate]) {
        for (let hook = version?.memoizedState; hook; hook = hook.next)
          if (hook.memoizedState?.terminal?.element?.isConnected) return hook.memoizedState.terminal;
      }
    }
  }

  const screenOf = ({ rows, buffer: { active } }) =>
    Array.from({ length: rows }, (_, y) => active.getLine(active.viewportY + y).translateToString(true)).join(
      '\n',
    );

  let inputAt;
  for (const type of ['keydown', 'mouseup'])
    addEventListener(type, ({ timeStamp }) => (inputAt = timeStamp), true);

  /** A task that is queued during a frame runs once the page has been laid out and painted. */
  const afterPaint = (run) => scheduler.postTask(run, { priority: 'user-blocking' });
  const everDrawn = new WeakSet();

  /** Gives the time of the first painted frame in which the focused terminal shows `text`. */
  function drawn(text, isWanted = () => true) {
    return new Promise((resolve) => {
      const waiting = new AbortController();
      let watched;
      let subscription;
      const check = () => {
        const start = performance.now();
        const ready = everDrawn.has(watched) && document.activeElement === watched.textarea;
        if (!ready || !screenOf(watched).includes(text)) return;
        waiting.abort();
        subscription.dispose();
        const ownTime = performance.now() - start;
        afterPaint(() => resolve(performance.now() - ownTime));
      };
      const watch = () => {
        const found = isWanted(focusedPane()?.dataset.sessionId) && terminal();
        if (!found || waiting.signal.aborted) return;
        subscription?.dispose();
        watched = found;
        subscription = found.onRender(() => everDrawn.add(found) && check());
        // A recent view comes back as it was drawn.
        requestAnimationFrame(check);
      };
      addEventListener('focusin', () => queueMicrotask(watch), { signal: waiting.signal });
      watch();
    });
  }

  /** Gives the time of the first painted frame in which a text field has the keyboard. */
  const typeable = () =>
    new Promise((resolve) => {
      const check = () =>
        document.activeElement?.matches('input, textarea') &&
        requestAnimationFrame(() => afterPaint(() => resolve(performance.now())));
      if (!check()) addEventListener('focusin', check);
    });

  const parsed = () =>
    new Promise((resolve) => {
      const subscription = terminal().onWriteParsed(() => {
        resolve(performance.now());
        subscription.dispose();
      });
    });

  const sinceInput = async (moment) => (await moment) - inputAt;
  globalThis.probe = { terminal, drawn, typeable, parsed, sinceInput };
}

/** A hash of the text, colours, weight and wrapping of the last `count` rows of an xterm. */
export function digest({ cols, buffer: { normal } }, count) {
  const cell = normal.getNullCell();
  let hash = 0;
  const add = (number) => {
    hash = (Math.imul(hash, 31) + number) | 0;
  };
  for (let y = Math.max(0, normal.length - count); y < normal.length; y++) {
    const line = normal.getLine(y);
    add(Number(line.isWrapped));
    for (let x = 0; x < cols; x++) {
      line.getCell(x, cell);
      const code = cell.getCode() || 32;
      add(code);
      add(cell.getBgColor());
      if (code !== 32) add(2 * cell.getFgColor() + Number(cell.isBold() > 0));
    }
  }
  return hash;
}
