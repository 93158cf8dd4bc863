/**
 * - `invalid`: the call itself is wrong.
 * - `needs-consent`: repeat the launch with the message as `consent`, once the user has agreed to it.
 * - `drifted`: something has changed under the session. Go on as for `needs-consent`.
 * - `cannot-resume`: the exact conversation is out of reach. Offer a fresh start.
 * - `conversation-unclear`: the CLI changed conversation and never named the new one. Ask the user.
 * - `set-up-failed`: the launch waits in its worktree, which says why.
 * - `disconnected`: the other side went away, so the outcome is unknown.
 */
export type ErrorCode =
  | 'invalid'
  | 'not-found'
  | 'refused'
  | 'needs-consent'
  | 'drifted'
  | 'cannot-resume'
  | 'conversation-unclear'
  | 'set-up-failed'
  | 'timeout'
  | 'disconnected'
  | 'internal';

/** An expected failure. Its message names the cause and tells the user what to do. */
export class ReinsError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isDisconnection(error: unknown): boolean {
  return error instanceof ReinsError && error.code === 'disconnected';
}

export function asksConsent(error: unknown): error is ReinsError & { code: 'needs-consent' | 'drifted' } {
  return error instanceof ReinsError && (error.code === 'needs-consent' || error.code === 'drifted');
}

/** The `consent` for the next attempt, once the user has agreed to what the last one asked. */
export function withAgreement(consent: string | undefined, { message }: ReinsError): string {
  return consent === undefined ? message : `${consent}\n${message}`;
}
