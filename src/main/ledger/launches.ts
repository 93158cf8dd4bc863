import type { PreparedLaunch } from '../launch/launcher.ts';
import type { Session } from '../sessions/session.ts';
import type { Ledger } from './ledger.ts';
import type { Intent, Key } from './operation.ts';
import { promptIntent } from './prompts.ts';

/** A launch and its first prompt, to be committed with the session's record. */
export function launchIntents({ spec, plan, record }: PreparedLaunch, key?: Key): Intent[] {
  const { sessionId } = spec.folder;
  const detail = { conversation: spec.conversation.kind, drift: record.drift, tokenHash: record.tokenHash };
  const launch: Intent = { sessionId, kind: 'launch', state: 'acting', key, detail };
  const text = plan.promptToType ?? spec.prompt;
  if (text === undefined) return [launch];
  return [launch, promptIntent(sessionId, { text, launch: record.id, inArgv: record.awaitsFirstTurn })];
}

/** The evidence is the keeper's or the host's, with which the supervisor keeps the session's record true. */
export function settleLaunch(ledger: Ledger, { id, record: { launch } }: Session): void {
  const [operation] = ledger.open(id, 'launch');
  if (!operation || launch.phase === 'planned' || launch.phase === 'stopping') return;
  const hasRun = launch.end === null || launch.end.reason === 'exited' || launch.hooks.heard;
  ledger.update(operation, hasRun ? { state: 'done' } : { state: 'failed', note: launch.end?.message });
}

/** Whether an ended session's CLI was never in a state to take a prompt. */
export function neverCameUp({ record: { launch }, folder }: Session): boolean {
  if (launch.phase !== 'ended' || launch.cameUp || launch.hooks.heard) return false;
  // Nobody may have been watching, but the keeper saves whatever is drawn.
  return launch.end?.reason === 'failed' || !folder.savedTerminal()?.allText.trim();
}
