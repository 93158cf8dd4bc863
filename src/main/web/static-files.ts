import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';

const FOLDER = join(import.meta.dirname, '../renderer');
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
  body: Buffer;
}

function read(name: string): Buffer | undefined {
  try {
    return readFileSync(join(FOLDER, join('/', name)));
  } catch {
    return undefined;
  }
}

let code: Map<string, Buffer | undefined> | undefined;

/** An update replaces these files under a running host, whose pages still load screens and reload. */
function readCode(): Map<string, Buffer | undefined> {
  const folder = join(FOLDER, 'assets');
  const assets = existsSync(folder) ? readdirSync(folder).filter((name) => /\.(css|js)$/.test(name)) : [];
  return new Map(
    ['/index.html', ...assets.map((name) => `/assets/${name}`)].map((name) => [name, read(name)]),
  );
}

/** A file of the built interface, for the window and for browsers alike. None of them holds user data. */
export function staticFile(pathname: string): StaticFile {
  const name = pathname === '/' ? '/index.html' : pathname;
  code ??= readCode();
  const body = code.get(name) ?? read(name);
  if (!body)
    return {
      status: 404,
      headers: { ...SECURITY_HEADERS, 'content-type': 'text/plain' },
      body: Buffer.from('Not found.'),
    };
  const headers = {
    ...SECURITY_HEADERS,
    'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
    // Assets have their hash in their name.
    'cache-control': name.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
  };
  return { status: 200, headers, body };
}
