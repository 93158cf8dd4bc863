import { join } from 'node:path';
import { app, Menu, Tray } from 'electron';
import type { ApiEvents } from '../../shared/api.ts';
import { describeCounts } from '../../shared/inbox.ts';
import type { Host } from '../compose.ts';

/** Keeps the badge and the tray's icon true to the inbox. The icon comes when it is first of use, not at start. */
export function showCounts(
  { inbox }: Host,
  show: () => void,
  run: (command: ApiEvents['command']) => void,
): void {
  let tray: Tray | undefined;
  let drawn: string | undefined;

  function draw(): void {
    const { sessionsWaiting, news } = inbox.counts;
    const waiting = sessionsWaiting.length;
    const label = describeCounts(waiting, news);
    if (label === drawn) return;
    drawn = label;
    app.setBadgeCount(waiting + news);
    const mark = waiting > 0 ? '-waiting' : news > 0 ? '-news' : '';
    const icon = join(import.meta.dirname, `../renderer/tray${mark}@3x.png`);
    tray ??= new Tray(icon).on('click', show);
    tray.setImage(icon);
    tray.setToolTip(`Reins: ${label}`);
    if (process.platform === 'darwin') tray.setTitle(waiting > 0 ? String(waiting) : '');
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label, click: () => run({ name: 'inbox' }) },
        { label: 'Board', click: () => run({ name: 'board' }) },
        { label: 'Show Reins', click: show },
        { type: 'separator' },
        { label: 'Quit and leave agents running', click: () => app.quit() },
      ]),
    );
  }

  const update = () => (tray || inbox.counts.waiting + inbox.counts.news > 0) && draw();
  inbox.changed.on(update);
  inbox.stale.on(update);
  app.on('window-all-closed', draw);
  update();
}
