import {
  Blocks,
  Keyboard,
  Package,
  Server,
  SlidersHorizontal,
  Smartphone,
  Sparkles,
  UserRound,
} from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useEffect } from 'react';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { isDesktop } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { HostSettings } from '../hosts/host-settings.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { AssistantSettings } from './assistant-settings.tsx';
import { GeneralSettings } from './general-settings.tsx';
import { HarnessSettings } from './harness-settings.tsx';
import { HarnessesPage } from './harnesses-page.tsx';
import { PackSettings } from './pack-settings.tsx';
import { FIRST_PAGE, useSettingsPage } from './page.ts';
import { PersonaSettings } from './persona-settings.tsx';
import { ShortcutSettings } from './shortcut-settings.tsx';
import { WebSettings } from './web-settings.tsx';
import './settings.css';

interface Page {
  id: string;
  label: string;
  icon: ReactNode;
  content: ReactNode;
  /** A harness's page sits under Harnesses, and shows whether it is installed. */
  nested?: string;
}

export function SettingsDialog() {
  const page = useSettingsPage((state) => state.page);
  useEffect(() => () => useSettingsPage.setState({ page: FIRST_PAGE }), []);
  const harnesses = useHost((host) => host.harnesses);
  const version = useHost((host) => host.version);
  const error = useHost((host) => host.settingsFile.error);
  const pages: Page[] = [
    {
      id: FIRST_PAGE,
      label: 'General',
      icon: <SlidersHorizontal aria-hidden />,
      content: <GeneralSettings />,
    },
    { id: 'shortcuts', label: 'Shortcuts', icon: <Keyboard aria-hidden />, content: <ShortcutSettings /> },
    { id: 'personas', label: 'Personas', icon: <UserRound aria-hidden />, content: <PersonaSettings /> },
    { id: 'assistant', label: 'Assistant', icon: <Sparkles aria-hidden />, content: <AssistantSettings /> },
    { id: 'packs', label: 'Packs', icon: <Package aria-hidden />, content: <PackSettings /> },
    { id: 'hosts', label: 'Hosts', icon: <Server aria-hidden />, content: <HostSettings /> },
    ...(isDesktop
      ? [
          {
            id: 'web',
            label: 'Browser and phone',
            icon: <Smartphone aria-hidden />,
            content: <WebSettings />,
          },
        ]
      : []),
    { id: 'harnesses', label: 'Harnesses', icon: <Blocks aria-hidden />, content: <HarnessesPage /> },
    ...harnesses.map((harness) => ({
      id: `harness-${harness.id}`,
      label: harness.label,
      nested: harness.availability.status,
      icon: <HarnessIcon harness={harness} />,
      content: <HarnessSettings harness={harness} />,
    })),
  ];

  return (
    <Dialog title="Settings" className="settings">
      <Tabs.Root
        className="settings-body"
        value={page}
        onValueChange={(next) => useSettingsPage.setState({ page: next })}
        orientation="vertical"
      >
        <div className="settings-side">
          <Tabs.List aria-label="Settings pages">
            {pages.map(({ id, label, icon, nested }) => (
              // A field must lose the focus, and so be saved, before its page goes away.
              <Tabs.Trigger
                key={id}
                className="menu-item"
                value={id}
                data-nested={nested}
                onMouseDown={(event) => event.currentTarget.focus()}
              >
                {icon}
                {label}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <small>Reins {version}</small>
        </div>
        {pages.map(({ id, content }) => (
          <Tabs.Content key={id} className="settings-page" value={id}>
            {error && (
              <p className="note" data-tone="danger">
                {error}
              </p>
            )}
            {content}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
