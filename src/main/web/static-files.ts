import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const SECURITY_HEADERS = {
  // xterm writes its theme into style elements.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; frame-src 'none'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

export interface StaticFile {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | string;
}

/** A file of the built interface, for the window and for browsers alike. None of them holds user data. */
export async function staticFile(folder: string, pathname: string): Promise<StaticFile> {
  const name = pathname === '/' ? '/index.html' : pathname;
  const body = await readFile(join(folder, join('/', name))).catch(() => undefined);
  if (!body)
    return {
      status: 404,
      headers: { ...SECURITY_HEADERS, 'content-type': 'text/plain' },
      body: 'Not found.',
    };
  const headers = {
    ...SECURITY_HEADERS,
    'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
    // Assets have their hash in their name.
    'cache-control': name.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
  };
  return { status: 200, headers, body };
}
