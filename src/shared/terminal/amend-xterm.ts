import { LinkTable } from './link-table.ts';
import { amendRows } from './row-memory.ts';
import { type Buffer, type Core, coreOf, type Xterm } from './xterm-core.ts';

const ERASE_ABOVE = 1;
const ERASE_HISTORY = 3;
/** What stands for a buffer's scrollback since that was last erased. */
const erasedHistories = new WeakMap<Buffer, object>();

/** A mirror and its views hold different amounts of scrollback, so the screen must not depend on that amount. */
function detachScreenFromHistory(core: Core): void {
  // xterm counts the saved cursor's row from the top of the scrollback.
  const keepingSavedRow =
    <Args extends unknown[], Result>(run: (...args: Args) => Result) =>
    (...args: Args) => {
      const { active } = core.buffers;
      const { ybase } = active;
      const result = run(...args);
      active.savedY += active.ybase - ybase;
      return result;
    };
  const { _bufferService: buffers, _inputHandler: handler } = core;
  buffers.scroll = keepingSavedRow(buffers.scroll.bind(buffers));

  const erase = keepingSavedRow(handler.eraseInDisplay.bind(handler));
  handler.eraseInDisplay = (params, respectProtect) => {
    const { active } = core.buffers;
    const [mode] = params.params;
    if (mode === ERASE_HISTORY) erasedHistories.set(active, {});
    if (mode !== ERASE_ABOVE || active.x + 1 < buffers.cols) return erase(params, respectProtect);
    // This unwraps the row below the cursor, and xterm counts that one from the top too.
    const stray = active.y + 1;
    const wasWrapped = stray < active.ybase && active.lines.get(stray).isWrapped;
    erase(params, respectProtect);
    if (wasWrapped) active.setWrapped(stray, true);
    active.setWrapped(active.ybase + active.y + 1, false);
    return true;
  };
}

/** More than a row of the widest terminal. */
const MAX_REPEAT = 2048;

/** Changes to xterm's behaviour. A view needs the same ones as its mirror. */
export function amendXterm(terminal: Xterm): void {
  const core = coreOf(terminal);

  amendRows(core.buffers.normal.lines.get(0));
  detachScreenFromHistory(core);

  // xterm drops the rows that "scroll up" pushes off the top, and inline agents print their history so.
  core.registerCsiHandler({ final: 'S' }, ({ params }) => {
    const { active, normal } = core.buffers;
    if (active !== normal || active.scrollTop !== 0) return false;
    const count = Math.min(params[0] || 1, active.scrollBottom + 1);
    for (let row = 0; row < count; row++) core.scroll(core._inputHandler._eraseAttrData());
    return true;
  });

  // xterm loops as often as these sequences say, which may be two billion times.
  const limit = (finals: string, most: () => number) => {
    for (const final of finals) {
      core.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, most());
        return false;
      });
    }
  };
  limit('STLM^', () => terminal.rows);
  limit('IZ', () => terminal.cols);
  limit('b', () => MAX_REPEAT);

  // xterm ties a link's life to row markers. They outlive some links and not others, and each slows scrolling.
  const links = new LinkTable();
  core._oscLinkService.registerLink = (link) => links.add(link);
  core._oscLinkService.getLinkData = (number) => links.get(number);
  core._oscLinkService.addLineToLink = () => {};

  // A shrunk alternate screen keeps cells and rows out of sight, where no snapshot would find them.
  terminal.onResize(({ cols }) => {
    const { active, alt } = core.buffers;
    if (active !== alt) return alt.clear();
    for (let row = 0; row < alt.lines.length; row++) alt.lines.get(row).resize(cols, alt.getNullCell());
  });
}

/** Changes whenever the program erases the scrollback or resets the terminal. */
export function historyIdentity(terminal: Xterm): object {
  const { normal } = coreOf(terminal).buffers;
  return erasedHistories.get(normal) ?? normal;
}
