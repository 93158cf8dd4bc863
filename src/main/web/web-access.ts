import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { ReinsError } from '../../shared/errors.ts';
import type { WEB_API, WebStatus } from '../../shared/web-api.ts';
import { type Handlers, refuseBrowser } from '../api/connection.ts';
import type { WebParts, WebServer } from './web-server.ts';

const WILDCARDS = ['0.0.0.0', '::'];

/** Turns the browser interface on and off. */
export class WebAccess {
  readonly #parts: WebParts;
  #server: Promise<WebServer> | undefined;

  constructor(parts: WebParts) {
    this.#parts = parts;
  }

  /** Returns the address. */
  async start(port: number, host: string): Promise<string> {
    this.#server ??= import('./web-server.ts')
      .then(({ startWebServer }) => startWebServer(this.#parts, port, host))
      .catch((error) => {
        this.#server = undefined;
        throw error;
      });
    const server = await this.#server;
    this.#parts.changed();
    return this.#address(server);
  }

  readonly handlers: Pick<Handlers, keyof typeof WEB_API> = {
    'web.status': (_, context) => {
      refuseBrowser(context);
      return this.#status();
    },
    'web.start': async ({ port, host }, context) => {
      refuseBrowser(context);
      return { url: await this.start(port, host) };
    },
    'web.revoke': async (_, context) => {
      refuseBrowser(context);
      const server = await this.#server;
      if (!server) throw new ReinsError('refused', 'Browser access is off, so there is nothing to revoke.');
      this.#revoke(server);
      return { url: this.#address(server) };
    },
    'web.stop': async (_, context) => {
      refuseBrowser(context);
      const server = await this.#server;
      if (!server) return;
      this.#server = undefined;
      server.close();
      this.#revoke(server);
    },
  };

  #revoke(server: WebServer): void {
    this.#parts.gate.renewBrowserToken();
    server.disconnectAll();
    this.#parts.changed();
  }

  /** The token rides in the fragment, which reaches no server, log or cookie. */
  #address({ host, port }: WebServer): string {
    const shown = WILDCARDS.includes(host) ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
    return `http://${shown}:${port}/#token=${this.#parts.gate.browserToken}`;
  }

  async #status(): Promise<WebStatus> {
    const server = await this.#server?.catch(() => undefined);
    const addresses = Object.entries(networkInterfaces()).flatMap(([network, entries = []]) =>
      entries
        .filter(({ internal, family }) => !internal && family === 'IPv4')
        .map(({ address }) => ({ address, network })),
    );
    if (!server) return { serving: null, addresses };
    const { host, port } = server;
    return { serving: { url: this.#address(server), host, port, browsers: server.browsers() }, addresses };
  }
}
