import type { ReactNode } from 'react';
import { useHandOff } from '../history/actions.ts';
import { useSession } from '../host/host-store.ts';
import { Dialog } from '../ui/dialog.tsx';
import { lazily } from '../ui/lazily.tsx';
import { useOverlays } from '../ui/overlays.ts';

const Inbox = lazily(async () => (await import('../inbox/inbox.tsx')).Inbox);
const Board = lazily(async () => (await import('../board/board.tsx')).Board);
const History = lazily(async () => (await import('../history/history.tsx')).History);
const Usage = lazily(async () => (await import('../usage/usage.tsx')).Usage);
const Prompts = lazily(async () => (await import('../prompts/prompts.tsx')).Prompts);
const Rewind = lazily(async () => (await import('../changes/rewind.tsx')).Rewind);
const Move = lazily(async () => (await import('../sessions/move.tsx')).Move);
const Worktrees = lazily(async () => (await import('../worktrees/worktrees.tsx')).Worktrees);
const GoalDialog = lazily(async () => (await import('../goals/goal.tsx')).GoalDialog);
const Evals = lazily(async () => (await import('../goals/evals.tsx')).Evals);
const LoopForm = lazily(async () => (await import('../schedules/loop-form.tsx')).LoopForm);
const Schedules = lazily(async () => (await import('../schedules/schedules.tsx')).Schedules);
const Suggest = lazily(async () => (await import('../assistant/suggest.tsx')).Suggest);
const HandOff = lazily(async () => (await import('../history/hand-off.tsx')).HandOff);

/** The dialog opens before its content has loaded, so that what is typed meanwhile never reaches a terminal. */
function Screen({
  title,
  width,
  children,
}: {
  title: string;
  width: 'wide' | 'medium' | 'narrow';
  children: ReactNode;
}) {
  return (
    <Dialog title={title} className={`screen screen-${width}`}>
      {children}
    </Dialog>
  );
}

export function Screens() {
  const dialog = useOverlays((overlays) => overlays.dialog);
  const session = useSession(useOverlays((overlays) => overlays.about));
  const source = useHandOff((handOff) => handOff.source);
  return (
    <>
      {dialog === 'inbox' && (
        <Screen title="Inbox" width="medium">
          <Inbox />
        </Screen>
      )}
      {dialog === 'board' && (
        <Screen title="Board" width="wide">
          <Board />
        </Screen>
      )}
      {dialog === 'history' && (
        <Screen title="History" width="wide">
          <History />
        </Screen>
      )}
      {dialog === 'usage' && (
        <Screen title="Usage" width="medium">
          <Usage />
        </Screen>
      )}
      {dialog === 'prompts' && (
        <Screen title="Prompts" width="narrow">
          <Prompts />
        </Screen>
      )}
      {dialog === 'rewind' && (
        <Screen title="Rewind" width="medium">
          {session && <Rewind session={session} />}
        </Screen>
      )}
      {dialog === 'move' && (
        <Dialog title="Move to another machine" className="move">
          {session && <Move session={session} />}
        </Dialog>
      )}
      {dialog === 'worktrees' && (
        <Screen title="Worktrees" width="medium">
          <Worktrees />
        </Screen>
      )}
      {dialog === 'suggest' && (
        <Dialog title="Words to a command" className="form-dialog">
          {session && <Suggest session={session} />}
        </Dialog>
      )}
      {dialog === 'goal' && (
        <Dialog title="Goal" className="form-dialog">
          {session && <GoalDialog session={session} />}
        </Dialog>
      )}
      {dialog === 'loop' && (
        <Dialog title="Repeat a prompt" className="form-dialog">
          {session && <LoopForm session={session} />}
        </Dialog>
      )}
      {dialog === 'schedules' && (
        <Screen title="Schedules" width="narrow">
          <Schedules />
        </Screen>
      )}
      {dialog === 'evals' && (
        <Screen title="Evaluate agents" width="narrow">
          <Evals />
        </Screen>
      )}
      {dialog === 'hand-off' && source && (
        <Screen title="Hand off" width="narrow">
          <HandOff source={source} />
        </Screen>
      )}
    </>
  );
}
