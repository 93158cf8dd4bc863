import type { ReactNode } from 'react';
import { useHandOff } from '../history/actions.ts';
import { Dialog } from '../ui/dialog.tsx';
import { lazily } from '../ui/lazily.tsx';
import { useOverlays } from '../ui/overlays.ts';

const Inbox = lazily(async () => (await import('../inbox/inbox.tsx')).Inbox);
const Board = lazily(async () => (await import('../board/board.tsx')).Board);
const History = lazily(async () => (await import('../history/history.tsx')).History);
const Usage = lazily(async () => (await import('../usage/usage.tsx')).Usage);
const Prompts = lazily(async () => (await import('../prompts/prompts.tsx')).Prompts);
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
      {dialog === 'hand-off' && source && (
        <Screen title="Hand off" width="narrow">
          <HandOff source={source} />
        </Screen>
      )}
    </>
  );
}
