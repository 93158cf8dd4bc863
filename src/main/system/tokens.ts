import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** Short enough to type, and too long to repeat. */
export function newId(): string {
  return randomBytes(6).toString('hex');
}

export function hashToken(token: string): string {
  return hash('sha256', token);
}

export function matchesToken(token: string, tokenHash: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(token)), Buffer.from(tokenHash));
}

export function bearerToken(authorization: string | undefined): string {
  return /^Bearer (\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
}
