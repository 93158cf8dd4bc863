import { messageOf } from '../../shared/errors.ts';
import { nameFrom } from '../../shared/worktree-names.ts';
import { api } from '../host/connection.ts';
import { type LaunchRequest, launchSession, withConsent } from '../sessions/actions.ts';
import { openDialog } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';

/** The first launch goes in the pane. Each of its rivals gets the same prompt, in a worktree of its own. */
export async function launchInWorktrees(
  first: LaunchRequest,
  rivals: readonly Pick<LaunchRequest, 'profile' | 'policy'>[],
  givenName: string,
  paneId: string,
): Promise<boolean> {
  const { project, prompt, sandbox } = first;
  const name = givenName.trim() || nameFrom(prompt ?? '');
  if (rivals.length === 0) return launchSession({ ...first, worktree: name, newWorktree: true }, paneId);

  const comparison = crypto.getRandomValues(new Uint32Array(2)).join('-');
  const place = ({ profile }: Pick<LaunchRequest, 'profile'>) => ({
    worktree: `${name}-${profile}`,
    newWorktree: true,
    comparison,
  });
  // If it is refused, nothing else has started, so trying again doubles no launch.
  if (!(await launchSession({ ...first, ...place(first) }, paneId))) return false;
  for (const rival of rivals) {
    withConsent((consent) =>
      api.call('sessions.launch', { project, prompt, sandbox, ...rival, ...place(rival), consent }),
    ).catch((error) => showError(`${rival.profile}: ${messageOf(error)}`));
  }
  openDialog('worktrees');
  return true;
}
