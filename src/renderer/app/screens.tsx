import { lazy, type ReactNode, Suspense } from 'react';
import { useHandOff } from '../history/actions.ts';
import { Dialog } from '../ui/dialog.tsx';
import { useOverlays } from '../ui/overlays.ts';

const History = lazy(async () => ({ default: (await import('../history/history.tsx')).History }));
const Usage = lazy(async () => ({ default: (await import('../usage/usage.tsx')).Usage }));
const HandOff = lazy(async () => ({ default: (await import('../history/hand-off.tsx')).HandOff }));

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
      <Suspense>{children}</Suspense>
    </Dialog>
  );
}

export function Screens() {
  const dialog = useOverlays((overlays) => overlays.dialog);
  const source = useHandOff((handOff) => handOff.source);
  return (
    <>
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
      {dialog === 'hand-off' && source && (
        <Screen title="Hand off" width="narrow">
          <HandOff source={source} />
        </Screen>
      )}
    </>
  );
}
