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

  /** Gives the time of the next painted frame in which the focused terminal draws `text`. */
  function drawn(text, isWanted = () => true) {
    return new Promise((resolve) => {
      let subscription;
      const check = (found) => {
        const start = performance.now();
        if (document.activeElement !== found.textarea || !isWanted(focusedPane().dataset.sessionId)) return;
        if (!screenOf(found).includes(text)) return;
        removeEventListener('focusin', watch);
        subscription.dispose();
        const ownTime = performance.now() - start;
        afterPaint(() => resolve(performance.now() - ownTime));
      };
      // The microtask comes once React has finished its commit.
      const watch = () =>
        queueMicrotask(() => {
          const found = terminal();
          subscription?.dispose();
          subscription = found?.onRender(() => check(found));
        });
      addEventListener('focusin', watch);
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
