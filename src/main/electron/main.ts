import { flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, Notification, nativeTheme } from 'electron';
import type { ApiEvents } from '../../shared/api.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Host } from '../compose.ts';
import { locateDataFolder } from '../system/data-folder.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import { setUpAppPage } from './app-page.ts';
import { refreshCommand } from './command-file.ts';
import { serveIpc } from './ipc.ts';
import { mustRunFromCopy, removeOtherCopies, startFromCopy } from './lasting-copy.ts';
import { MainWindow } from './main-window.ts';
import { setMenu } from './menu.ts';
import { showNotifications } from './notifications.ts';
import { showCounts } from './tray.ts';

const MAX_HOST_DELAY_MS = 500;
/** By then the cache has all that a start compiles. */
const CACHE_DELAY_MS = 2000;
/** A notification is lost if the app ends before the system has it. */
const NOTICE_DELAY_MS = 300;

const data = locateDataFolder();
// Chromium's own lock is in this folder, which makes it one app for each data folder.
app.setPath('userData', join(data.root, 'window'));
// The page makes no network requests, so a process for them would only cost memory and time.
addToSwitch('enable-features', ',', 'NetworkServiceInProcess2');
// The page's young heap, in MB. At its default it keeps 40 MB of garbage while the window is idle.
addToSwitch('js-flags', ' ', '--max-semi-space-size=2');
// Windows shows notifications only for the id that the installer's shortcut has.
if (IS_WINDOWS) app.setAppUserModelId('app.reins.desktop');
if (app.isPackaged && mustRunFromCopy()) moveToCopy();
else if (app.requestSingleInstanceLock()) open();
else app.exit(0);

function moveToCopy(): void {
  try {
    startFromCopy(app.getVersion());
    app.exit(0);
  } catch (error) {
    void fail(`Reins could not make the copy of itself that outlasts an update: ${messageOf(error)}`);
  }
}

/** Keeps what the user gave for the same switch, after ours so that it wins. */
function addToSwitch(name: string, separator: string, value: string): void {
  const values = [value, app.commandLine.getSwitchValue(name)];
  app.commandLine.appendSwitch(name, values.filter(Boolean).join(separator));
}

function open(): void {
  const mainWindow = new MainWindow();
  const show = () => void app.whenReady().then(() => mainWindow.show());
  // The host loads while the page's process reads its script, and the page's first calls wait for it.
  const starting = Promise.race([setUpAppPage(), sleep(MAX_HOST_DELAY_MS)])
    .then(() => import('../compose.ts'))
    .then(({ startHost }) => startHost({ data, takeOver: true, desktop: mainWindow, exit }))
    .then(
      (host) => host ?? fail(`Another Reins window already uses ${data.root}.`),
      (error) => fail(messageOf(error)),
    );

  serveIpc(starting, mainWindow);
  const run = async (command: ApiEvents['command']) => {
    show();
    (await starting).feed.command(command);
  };
  setMenu(run);
  show();
  app.on('second-instance', show).on('activate', show);
  // Without a listener, Electron quits when the window closes.
  app.on('window-all-closed', () => {});
  app.on('before-quit', async (event) => {
    event.preventDefault();
    await (await starting).quit(false);
  });
  void starting.then(async (host) => {
    follow(host);
    await app.whenReady();
    showNotifications(host, run);
    showCounts(host, show, run);
    if (!app.isPackaged) return;
    refreshCommand();
    removeOtherCopies();
  });
  setTimeout(flushCompileCache, CACHE_DELAY_MS);
}

function exit(notice?: string): void {
  if (notice === undefined) app.exit(0);
  else {
    new Notification({ title: 'Reins is still running', body: notice }).show();
    setTimeout(() => app.exit(0), NOTICE_DELAY_MS);
  }
}

function follow({ settings, feed }: Host): void {
  const applyTheme = () => {
    nativeTheme.themeSource = settings.value.theme;
  };
  settings.changed.on(applyTheme);
  applyTheme();
  const project = app.commandLine.getSwitchValue('project');
  if (project) feed.command({ name: 'new-session', project });
}

async function fail(message: string): Promise<never> {
  console.error(message);
  await app.whenReady();
  dialog.showErrorBox('Reins cannot start', message);
  return process.exit(1);
}
