import * as z from 'zod';
import { id, method } from './api-method.ts';

export interface WebStatus {
  /** Null while it is off. The address holds the token. */
  serving: { url: string; host: string; port: number; browsers: number } | null;
  /** This machine's addresses on its networks. */
  addresses: { address: string; network: string }[];
}

/** None of these is open to a browser, so one that was shut out cannot let itself back in. */
export const WEB_API = {
  'web.status': method<WebStatus>()({}),
  /** If it is on already, it stays where it is. */
  'web.start': method<{ url: string }>()({ port: z.int().min(0).max(65535), host: id }),
  /** Disconnects every browser, and returns the address with a new token. */
  'web.revoke': method<{ url: string }>()({}),
  /** Also revokes the token. */
  'web.stop': method()({}),
};

export interface WebEvents {
  webChanged: null;
}
