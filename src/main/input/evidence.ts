import { setTimeout as sleep } from 'node:timers/promises';
import type { HistoryReader } from '../history/index.ts';
import { neverCameUp } from '../ledger/launches.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { lastMessages } from '../ledger/messages.ts';
import type { Prompt } from '../ledger/prompts.ts';
import type { Session } from '../sessions/session.ts';
import { promptDigest } from '../status/prompt-digest.ts';
import { typedText } from './keystrokes.ts';

/** How long a CLI gets to report a prompt that was typed just before a crash. */
const HOOK_WAIT_MS = 2000;
/** A first indexing can take minutes, and the queue stands still meanwhile. */
const TRANSCRIPT_WAIT_MS = 5000;

function digestOf({ harness }: Session, { detail }: Prompt): string {
  return promptDigest(typedText(detail.text, detail.asTyped ? undefined : harness?.input?.literal));
}

function wasHeard(session: Session, prompt: Prompt): boolean {
  const { id, hooks } = session.record.launch;
  const { typed } = prompt.detail;
  return (
    typed?.launch === id && hooks.prompts > typed.prompts && hooks.lastPrompt === digestOf(session, prompt)
  );
}

/** Only on this machine: by another's clock, an earlier prompt with the same words could pass for it. */
async function isInTranscript(session: Session, prompt: Prompt, history: HistoryReader): Promise<boolean> {
  if (session.view.host !== null) return false;
  const reading = lastMessages(session, history).catch(() => undefined);
  const messages = await Promise.race([reading, sleep(TRANSCRIPT_WAIT_MS, undefined, { ref: false })]);
  const digest = digestOf(session, prompt);
  return (messages ?? []).some(
    ({ role, text, at }) =>
      role === 'user' && (at ?? 0) >= (prompt.actedAt ?? Infinity) && promptDigest(text) === digest,
  );
}

/** Finds out what became of a prompt that an earlier host was typing when it died. */
export async function reconcile(
  session: Session,
  prompt: Prompt,
  history: HistoryReader,
): Promise<'untouched' | 'arrived' | 'unknown'> {
  const { facts, record } = session;
  const { typed } = prompt.detail;
  // Every write raises the revision. A remote terminal starts counting again with each keeper.
  const isSameTerminal = typed?.launch === record.launch.id && !record.launch.remote;
  if (isSameTerminal && facts?.revision === typed.revision) return 'untouched';
  if (session.isLive && record.launch.hasHooks)
    await session.updated.until(() => wasHeard(session, prompt), HOOK_WAIT_MS);
  return wasHeard(session, prompt) || (await isInTranscript(session, prompt, history))
    ? 'arrived'
    : 'unknown';
}

/** Settles the prompts that nobody is watching: a launch's first, and one that arrives after it was given up. */
export function followEvidence(ledger: Ledger, session: Session): void {
  const { launch } = session.record;
  for (const prompt of session.prompts) {
    if (prompt.state !== 'acting') {
      if (wasHeard(session, prompt)) ledger.update(prompt, { state: 'done', note: null });
    } else if (prompt.detail.inArgv) {
      // A CLI that shows nothing of its turns has taken its prompt as far as anyone can know.
      const isMute = !session.harness?.observe && launch.phase === 'running';
      const detail = { inArgv: false };
      if (!launch.awaitsFirstTurn || launch.hooks.prompts > 0 || isMute)
        ledger.update(prompt, { state: 'done' });
      else if (neverCameUp(session)) ledger.update(prompt, { state: 'planned', detail });
      else if (!session.isLive) {
        const note = `${session.label} ended before it was seen to take its first prompt.`;
        ledger.update(prompt, { state: 'unconfirmed', note, detail });
      }
    }
  }
}
