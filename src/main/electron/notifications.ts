import { Notification } from 'electron';
import type { ApiEvents } from '../../shared/api.ts';
import { KINDS } from '../../shared/inbox.ts';
import type { Host } from '../compose.ts';
import { announce } from '../inbox/announcer.ts';

/** Notification servers on Linux read a body as markup. */
function asText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function showNotifications(
  { inbox, sessions, settings }: Host,
  run: (command: ApiEvents['command']) => void,
): void {
  announce(inbox, {
    titleOf: (id) => sessions.get(id).view.title,
    show({ title, body, item, count }) {
      if (!settings.value.notifications) return () => {};
      const { kind } = item.content;
      const notification = new Notification({ title, body: asText(body), silent: !KINDS[kind].waits });
      const name = count === 1 && KINDS[kind].inTerminal ? 'show-session' : 'inbox';
      notification.on('click', () => run({ name, session: item.sessionId })).show();
      // This also keeps the notification from being collected, which would lose its click.
      return () => notification.close();
    },
  });
}
