import { app, protocol, session, shell } from 'electron';
import { staticFile } from '../web/static-files.ts';

const SCHEME = 'reins';
const DEV_URL = app.isPackaged ? undefined : process.env.REINS_DEV_URL;
const PAGE_PERMISSIONS = ['clipboard-read', 'clipboard-sanitized-write'];

export const APP_ORIGIN = DEV_URL ? new URL(DEV_URL).origin : `${SCHEME}://app`;

/**
 * Call before the app is ready. Every page stays where it is, and can open only web links, in the browser.
 * Resolves once a page has been given its script.
 */
export function setUpAppPage(): Promise<void> {
  const scriptServed = Promise.withResolvers<void>();
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);

  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => {
      if (!event.isMainFrame || event.url !== `${APP_ORIGIN}/`) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      if (/^https?:\/\//i.test(url)) void shell.openExternal(url);
      return { action: 'deny' };
    });
  });

  app.once('ready', () => {
    // `protocol.handle` would load Node's whole HTTP client before the page could have its first byte.
    protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => {
      const { status, headers, body } = staticFile(new URL(url).pathname);
      respond({ statusCode: status, headers, data: body });
      if (url.endsWith('.js')) setImmediate(scriptServed.resolve);
    });
    const allows = (permission: string) => PAGE_PERMISSIONS.includes(permission);
    session.defaultSession.setPermissionCheckHandler((_, permission) => allows(permission));
    session.defaultSession.setPermissionRequestHandler((_, permission, decide) => decide(allows(permission)));
  });
  return scriptServed.promise;
}
