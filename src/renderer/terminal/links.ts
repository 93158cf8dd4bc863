import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { IS_MAC } from './keys.ts';

/** The address as a browser would read it, with look-alike hosts spelled out and no user name to hide behind. */
function webAddress(text: string): string | undefined {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.username = '';
  url.password = '';
  return url.href;
}

/** Makes plain addresses and OSC 8 links open on a modified click. `onHover` gets the real target. */
export function handleLinks(terminal: Terminal, onHover: (address: string | undefined) => void): void {
  const handler = {
    activate(event: MouseEvent, text: string) {
      const address = webAddress(text);
      if (address && (IS_MAC ? event.metaKey : event.ctrlKey)) window.open(address, '_blank', 'noopener');
    },
    hover: (_event: MouseEvent, text: string) => onHover(webAddress(text)),
    leave: () => onHover(undefined),
  };
  terminal.options.linkHandler = handler;
  terminal.loadAddon(new WebLinksAddon(handler.activate, handler));
}
