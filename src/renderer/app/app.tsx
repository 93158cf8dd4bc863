import { useEffect } from 'react';
import { useStore } from 'zustand';
import { Palette } from '../commands/palette.tsx';
import { connection } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { LoginDialog } from '../hosts/login-dialog.tsx';
import { StateHint } from '../inbox/state-hint.tsx';
import { AddProjectDialog } from '../projects/add-project-dialog.tsx';
import { FirstRun } from '../projects/first-run.tsx';
import { SettingsDialog } from '../settings/settings-dialog.tsx';
import { focusPane } from '../ui/focus.ts';
import { useOverlays } from '../ui/overlays.ts';
import { QuestionDialog } from '../ui/question-dialog.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { BrokenSettingsBanner, DamageBanner, InterruptedBanner } from './banners.tsx';
import { ConnectionNotice, FailureNotice } from './notices.tsx';
import { Screens } from './screens.tsx';
import { useStart } from './start.ts';
import { Workspace } from './workspace.tsx';
import './app.css';

export function App() {
  const status = useStore(connection);
  const { ready, error } = useStart();
  const online = status === 'open';
  if (online && error) return <FailureNotice message={error} />;
  return (
    <>
      {ready && <Window online={online} />}
      <ConnectionNotice status={status} />
    </>
  );
}

function Window({ online }: { online: boolean }) {
  const hasProjects = useHost((host) => host.projects.length > 0);
  useEffect(() => {
    if (online) focusPane();
  }, [online]);
  return (
    <div className="app" inert={!online}>
      <BrokenSettingsBanner />
      <DamageBanner />
      <InterruptedBanner />
      {hasProjects ? <Workspace /> : <FirstRun />}
      {online && <Dialogs />}
      <Toasts />
    </div>
  );
}

function Dialogs() {
  const dialog = useOverlays((overlays) => overlays.dialog);
  return (
    <>
      {dialog === 'palette' && <Palette />}
      {dialog === 'settings' && <SettingsDialog />}
      {dialog === 'add-project' && <AddProjectDialog />}
      <Screens />
      <StateHint />
      <QuestionDialog />
      <LoginDialog />
    </>
  );
}
