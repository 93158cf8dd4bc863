import type { Session } from '../sessions/session.ts';

/** How long a tool may wait. The shortest limit that a CLI puts on a call is 30 seconds. */
export const HOLD_MS = 25_000;

/** One request from an agent. */
export interface ToolCall {
  caller: Session;
  /** The result is wanted now or never: the CLI has cancelled a call, or the host is leaving. */
  abort: AbortSignal;
  /** Whether the result was written to a connection that the CLI still had open. It rejects if none can say. */
  arrived: Promise<boolean>;
}
