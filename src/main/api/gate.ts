import { isIP } from 'node:net';
import { ReinsError } from '../../shared/errors.ts';
import { hashToken, matchesToken, newToken } from '../system/tokens.ts';

/** What each way in knows about whoever is calling. */
export type Credentials =
  | { via: 'window'; isOurTopFrame: boolean; origin: string; appOrigin: string }
  /** The socket has mode 0600 in a folder of mode 0700, so the system has already checked. */
  | { via: 'socket' }
  | { via: 'browser'; token: string; host: string | undefined; origin: string | undefined };

export type Caller = Credentials['via'];

/** The one check between any caller and the API. */
export class Gate {
  #browserToken = newToken();
  readonly #hostNames = new Set(['localhost']);

  /** Made for this run, and never stored. */
  get browserToken(): string {
    return this.#browserToken;
  }

  renewBrowserToken(): void {
    this.#browserToken = newToken();
  }

  allowHostName(name: string): void {
    this.#hostNames.add(name.toLowerCase());
  }

  /** A page can point a name of its own at this machine, but cannot make an address be its name. */
  acceptsHost(header: string | undefined): boolean {
    const name = URL.parse(`http://${header ?? ''}`)?.hostname;
    return name !== undefined && (this.#hostNames.has(name) || isIP(name.replace(/^\[|\]$/g, '')) !== 0);
  }

  admit(credentials: Credentials): Caller {
    const problem = this.#problem(credentials);
    if (problem) throw new ReinsError('refused', problem);
    return credentials.via;
  }

  #problem(credentials: Credentials): string | undefined {
    switch (credentials.via) {
      case 'socket':
        return undefined;
      case 'window':
        return credentials.isOurTopFrame && credentials.origin === credentials.appOrigin
          ? undefined
          : "Only the top frame of Reins's own window may call Reins.";
      case 'browser': {
        const { token, host, origin } = credentials;
        if (!this.acceptsHost(host)) return 'Reins does not answer to that host name.';
        if (origin !== undefined && URL.parse(origin)?.host !== host)
          return 'A page from another origin may not call Reins.';
        return matchesToken(token, hashToken(this.#browserToken))
          ? undefined
          : 'The token is wrong. Open the address that "reins serve" printed.';
      }
    }
  }
}
