import { messageOf } from '../../shared/errors.ts';
import { quoteWord } from '../../shared/shell-words.ts';
import { MAX_UPLOAD_BYTES, MAX_UPLOAD_MB } from '../../shared/terminal-limits.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { showError } from '../ui/toasts.tsx';
import type { Display } from './display.ts';
import { IS_MAC } from './keys.ts';

export const CHORD = IS_MAC ? '⌘' : 'Ctrl+Shift+';
const MAX_FILES = 20;

/** Empty in a browser, and for an image that is only on the clipboard. */
const ownPath = (file: File) => window.reins?.pathOf(file) ?? '';

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,|^data:$/, ''));
    reader.onerror = () =>
      reject(new Error(`${file.name} cannot be read. If it is a folder, drop its files.`));
    reader.readAsDataURL(file);
  });
}

function isLocal(sessionId: string): boolean {
  return useHost.getState().sessions.get(sessionId)?.host === null;
}

/** Where the session's program can read the file. */
async function pathFor(id: string, file: File): Promise<string> {
  const path = ownPath(file);
  // A line break in a name would be typed as Enter.
  if (path && isLocal(id) && !/\p{Cc}/u.test(path)) return path;
  if (file.size > MAX_UPLOAD_BYTES) throw new Error(`${file.name} is larger than ${MAX_UPLOAD_MB} MB.`);
  return api.call('terminal.saveFile', { id, name: file.name, base64: await base64Of(file) });
}

/** Pastes the paths of all the files, or of none. */
async function pasteFiles(display: Display, files: File[], view = display.view): Promise<void> {
  try {
    if (!view?.live) throw new Error('The session has ended.');
    if (files.length > MAX_FILES) throw new Error(`Up to ${MAX_FILES} files can be given at once.`);
    const paths: string[] = [];
    for (const file of files) paths.push(await pathFor(view.sessionId, file));
    if (display.view !== view) throw new Error('The pane went to another session meanwhile.');
    // Agents attach an image only if a paste is its path alone.
    for (const path of paths) display.terminal.paste(`${quoteWord(path)} `);
  } catch (error) {
    showError(`Nothing was pasted. ${messageOf(error)}`);
  }
}

export async function pasteClipboard(display: Display): Promise<void> {
  const { view } = display;
  try {
    const [item] = await navigator.clipboard.read();
    if (item?.types.includes('text/plain')) {
      const text = await (await item.getType('text/plain')).text();
      if (display.view === view) display.terminal.paste(text);
    } else if (item?.types.includes('image/png')) {
      await pasteFiles(display, [new File([await item.getType('image/png')], 'image.png')], view);
    }
  } catch {
    display.say(`This page may not read the clipboard. Paste text with ${CHORD}V, or drop a file here.`);
  }
}

/** Takes pasted and dropped files. Pasted text is left to xterm. */
export function handleFiles(display: Display): void {
  const { element, terminal } = display;
  element.addEventListener(
    'paste',
    (event) => {
      const files = [...(event.clipboardData?.files ?? [])];
      // The browser would put it in xterm's text area too, where a large paste takes seconds to lay out.
      event.preventDefault();
      // Cells of a spreadsheet come with a picture of themselves, and a copied file with its name.
      if (event.clipboardData?.getData('text/plain') && !files.some(ownPath)) return;
      event.stopPropagation();
      // Ctrl+Shift+V is the browser's "paste as plain text", which leaves an image out of the event.
      void (files.length > 0 ? pasteFiles(display, files) : pasteClipboard(display));
    },
    true,
  );
  element.addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    terminal.focus();
    void pasteFiles(display, [...(event.dataTransfer?.files ?? [])]);
  });
}
