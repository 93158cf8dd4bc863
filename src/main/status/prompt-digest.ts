import { hash } from 'node:crypto';

/** The same for a prompt as it was typed and as a CLI reports it, which may have respaced or composed it. */
export function promptDigest(text: string): string {
  return hash('sha1', text.normalize().replace(/\s+/g, ''), 'base64');
}
