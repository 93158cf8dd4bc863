import { optionsOf } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { LaunchSpec } from '../launch/launcher.ts';
import { isIn } from '../status/conversation.ts';
import type { SessionList } from './session-list.ts';

export const MAX_LIVE_SESSIONS = 500;

/** Call it with no `await` before the record is written, so that two launches cannot both pass. */
export function requireSafeStart(sessions: SessionList, spec: Omit<LaunchSpec, 'folder'>): void {
  const { harness, conversation, cwd, settings } = spec;
  const live = sessions.live();
  if (live.length >= MAX_LIVE_SESSIONS) {
    throw new ReinsError(
      'refused',
      `${MAX_LIVE_SESSIONS} sessions are running, which is the most that Reins holds. Stop one first.`,
    );
  }
  // Hosts are not told apart, since two names may lead to one machine or one shared home.
  const siblings = live.filter(({ record }) => record.harness === harness.id);
  const danger = harness.endangersUnprompted?.(optionsOf(harness, settings.harnesses[harness.id]?.options));
  const unprompted = siblings.find(({ record }) => record.cwd === cwd && !record.conversation.saved);
  if (danger && unprompted) {
    throw new ReinsError(
      'refused',
      `${danger} Give "${unprompted.view.title}" (${unprompted.id}) a prompt first, or stop it.`,
    );
  }

  if (conversation.kind === 'pick') return;
  const holder = siblings.find(({ record }) => isIn(record.conversation, conversation.id));
  if (!holder) return;
  throw new ReinsError(
    'refused',
    `This conversation is open in "${holder.view.title}" (${holder.id}). Stop that session, or fork it.`,
  );
}
