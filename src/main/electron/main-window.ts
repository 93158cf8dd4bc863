import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { PALETTES } from '../../shared/terminal/palettes.ts';
import type { Desktop } from '../api/handlers.ts';
import { APP_ORIGIN } from './app-page.ts';
import { installCommand } from './command-file.ts';
import { rememberBounds, savedBounds } from './window-bounds.ts';

/** A page that crashes again this soon is reloaded after the same time, so that a crash loop stays slow. */
const CRASH_BACKOFF_MS = 1000;

/** The app's one window. Closing it stops nothing, and `show` brings it back. */
export class MainWindow implements Desktop {
  readonly installCommand = installCommand;
  window: BrowserWindow | undefined;

  show(): void {
    if (!this.window) {
      this.window = this.#create();
      return;
    }
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  async pickFolder(): Promise<string | null> {
    if (!this.window) return null;
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0] ?? null;
  }

  #create(): BrowserWindow {
    const { maximized, ...bounds } = savedBounds();
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 640,
      minHeight: 420,
      title: 'Reins',
      backgroundColor: PALETTES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
      webPreferences: {
        preload: join(import.meta.dirname, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        // The spell checker downloads its dictionaries.
        spellcheck: false,
        // Chromium would keep the compiled script only from the second start on.
        v8CacheOptions: 'bypassHeatCheck',
      },
    });
    if (maximized) window.maximize();
    rememberBounds(window);
    window.on('closed', () => {
      this.window = undefined;
    });

    const load = () => {
      // A load that fails ends in another crash, or was replaced by a newer one.
      if (!window.isDestroyed()) window.loadURL(`${APP_ORIGIN}/`).catch(() => {});
    };
    let crashedAt = 0;
    window.webContents.on('render-process-gone', () => {
      setTimeout(load, Date.now() - crashedAt < CRASH_BACKOFF_MS * 2 ? CRASH_BACKOFF_MS : 0);
      crashedAt = Date.now();
    });
    load();
    return window;
  }
}
