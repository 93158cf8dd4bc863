import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, screen } from 'electron';
import * as z from 'zod';

const DEFAULT_SIZE = { width: 1360, height: 860 };
const MOVE_SETTLE_MS = 300;

const boundsSchema = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int(),
  height: z.int(),
  maximized: z.boolean(),
});

/** It is not in the database, because the window opens before the host has started. */
const boundsFile = () => join(app.getPath('userData'), 'window.json');

/** The last size, and the last place if that is still on a screen. */
export function savedBounds(): Partial<z.output<typeof boundsSchema>> {
  try {
    const { x, y, ...size } = boundsSchema.parse(JSON.parse(readFileSync(boundsFile(), 'utf8')));
    const area = screen.getDisplayNearestPoint({ x, y }).workArea;
    const visible = x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
    return visible ? { x, y, ...size } : size;
  } catch {
    return DEFAULT_SIZE;
  }
}

export function rememberBounds(window: BrowserWindow): void {
  const save = setTimeout(() => {
    if (window.isDestroyed()) return;
    writeFileSync(
      boundsFile(),
      JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }),
    );
  }, MOVE_SETTLE_MS);
  window.on('resize', () => save.refresh()).on('move', () => save.refresh());
}
