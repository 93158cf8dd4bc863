import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { api } from '../host/connection.ts';
import { showError } from '../ui/toasts.tsx';
import type { Display } from './display.ts';
import { type FileReference, findReferences, referenceOfAddress } from './file-references.ts';
import { IS_MAC } from './keys.ts';

/** How far a wrapped line is followed, up and down from the row under the pointer. */
const MAX_WRAPPED_ROWS = 4;

const opens = (event: MouseEvent) => (IS_MAC ? event.metaKey : event.ctrlKey);

/** The address as a browser would read it, with look-alike hosts spelled out and no user name to hide behind. */
function webAddress(text: string): string | undefined {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.username = '';
  url.password = '';
  return url.href;
}

/** The line that a row is part of, and the cell of each of its code units. Both count from 1, as links do. */
function lineAround({ buffer: { active }, cols }: Terminal, row: number) {
  const continues = (y: number) => active.getLine(y - 1)?.isWrapped;
  let y = row;
  while (y > row - MAX_WRAPPED_ROWS && continues(y)) y--;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  do {
    const line = active.getLine(y - 1);
    for (let x = 1; x <= cols; x++) {
      const cell = line?.getCell(x - 1);
      // A wide character that had no room leaves an empty cell, which is not a space.
      const isGap = !cell?.getWidth() || (x === cols && continues(y + 1));
      text += cell?.getChars() || (isGap ? '' : ' ');
      while (cells.length < text.length) cells.push({ x, y });
    }
  } while (++y <= row + MAX_WRAPPED_ROWS && continues(y));
  return { text, cells };
}

/** Makes web addresses, files and OSC 8 links to either open on a modified click. Hovering shows the real target. */
export function handleLinks(display: Display): void {
  const { terminal, notices } = display;
  let hovered: string | undefined;
  const leave = () => {
    hovered = undefined;
    notices.setState({ link: undefined });
  };
  const hoverFile = ({ path, line, column }: FileReference) =>
    notices.setState({ link: [path, line, column].filter(Boolean).join(':') });
  const openFile = ({ path, line, column }: FileReference) => {
    const id = display.view?.sessionId;
    if (id) api.call('terminal.openFile', { id, path, line, column }).catch(showError);
  };
  /** Those that name a file, each with its whole path. While the host is out of reach, none does. */
  async function existing<Reference extends FileReference>(references: Reference[]): Promise<Reference[]> {
    const id = display.view?.sessionId;
    if (!id || references.length === 0) return [];
    const paths = references.map(({ path }) => path);
    const found = await api.call('terminal.findFiles', { id, paths }).catch(() => []);
    if (display.view?.sessionId !== id) return [];
    return found.flatMap((path, index) => (path ? [{ ...(references[index] as Reference), path }] : []));
  }

  const handler = {
    allowNonHttpProtocols: true,
    activate(event: MouseEvent, text: string) {
      if (!opens(event)) return;
      const address = webAddress(text);
      const file = referenceOfAddress(text);
      if (address) window.open(address, '_blank', 'noopener');
      if (file) openFile(file);
    },
    hover(_event: MouseEvent, text: string) {
      hovered = text;
      notices.setState({ link: webAddress(text) });
      const file = referenceOfAddress(text);
      if (file) void existing([file]).then(([found]) => found && hovered === text && hoverFile(found));
    },
    leave,
  };
  terminal.options.linkHandler = handler;
  terminal.loadAddon(new WebLinksAddon(handler.activate, handler));
  let lastAsked = 0;
  terminal.registerLinkProvider({
    async provideLinks(row, answer) {
      const asked = ++lastAsked;
      const { text, cells } = lineAround(terminal, row);
      const links = (await existing(findReferences(text))).map(
        (file): ILink => ({
          text: file.path,
          range: { start: cells[file.start], end: cells[file.end - 1] } as ILink['range'],
          activate: (event) => opens(event) && openFile(file),
          hover: () => hoverFile(file),
          leave,
        }),
      );
      // xterm would take a late answer for one about the row that the pointer is on now.
      if (asked === lastAsked) answer(links);
    },
  });
}
