import { Keyboard, SlidersHorizontal } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { shortcutOf } from '../commands/run.ts';
import { COMMAND_IDS, COMMANDS } from '../commands/table.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { useHost } from '../host/host-store.ts';
import { Dialog } from '../ui/dialog.tsx';
import { GeneralSettings } from './general-settings.tsx';
import { HarnessSettings } from './harness-settings.tsx';
import './settings.css';

export function SettingsDialog() {
  const harnesses = useHost((host) => host.harnesses);
  const version = useHost((host) => host.version);
  const error = useHost((host) => host.settingsFile.error);
  const pages = [
    {
      id: 'general',
      label: 'General',
      icon: <SlidersHorizontal aria-hidden />,
      content: <GeneralSettings />,
    },
    ...harnesses.map((harness) => ({
      id: `harness-${harness.id}`,
      label: harness.label,
      icon: <HarnessIcon harness={harness} />,
      content: <HarnessSettings harness={harness} />,
    })),
    { id: 'shortcuts', label: 'Shortcuts', icon: <Keyboard aria-hidden />, content: <Shortcuts /> },
  ];

  return (
    <Dialog title="Settings" className="settings">
      <Tabs.Root className="settings-body" defaultValue="general" orientation="vertical">
        <div className="settings-side">
          <Tabs.List aria-label="Settings pages">
            {pages.map(({ id, label, icon }) => (
              // A field must lose the focus, and so be saved, before its page goes away.
              <Tabs.Trigger
                key={id}
                className="menu-item"
                value={id}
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

function Shortcuts() {
  return (
    <dl className="shortcuts">
      {COMMAND_IDS.filter(shortcutOf).map((id) => (
        <div key={id}>
          <dt>{COMMANDS[id].title}</dt>
          <dd>
            <kbd>{shortcutOf(id)}</kbd>
          </dd>
        </div>
      ))}
    </dl>
  );
}
