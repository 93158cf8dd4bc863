import { POLICIES } from '@reins/harness-sdk';
import { runCommand } from '../commands/run.ts';
import { policyChoice } from '../harnesses/policies.tsx';
import { isDesktop } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { IS_MAC } from '../terminal/keys.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Select } from '../ui/select.tsx';
import { Row, SwitchRow, saveSetting, TextRow } from './fields.tsx';

const THEMES = [
  { value: 'system', label: 'Match the system' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
];
const FONT_SIZES = [10, 11, 12, 13, 14, 15, 16, 18, 20, 24];

export function GeneralSettings() {
  const settings = useHost((host) => host.settings);
  const path = useHost((host) => host.settingsFile.path);
  const fontSizes = [...new Set([...FONT_SIZES, settings.fontSize])].sort((a, b) => a - b);
  const policyRow = (key: 'defaultPolicy' | 'maxPolicy', label: string, note: string) => (
    <Row label={label} note={note}>
      <Select
        label={label}
        value={settings[key]}
        choices={POLICIES.map(policyChoice)}
        onChange={(policy) => saveSetting([key], policy)}
      />
    </Row>
  );

  return (
    <>
      <Row label="Theme">
        <Select
          label="Theme"
          value={settings.theme}
          choices={THEMES}
          onChange={(theme) => saveSetting(['theme'], theme)}
        />
      </Row>
      <Row label="Terminal font size">
        <Select
          label="Terminal font size"
          value={String(settings.fontSize)}
          choices={fontSizes.map((size) => ({ value: String(size), label: `${size} px` }))}
          onChange={(size) => saveSetting(['fontSize'], Number(size))}
        />
      </Row>
      <TextRow
        oneLine
        label="Terminal font"
        note="The name of an installed monospace font."
        placeholder="Cascadia Code"
        value={settings.fontFamily}
        save={(text) => saveSetting(['fontFamily'], text.trim() || undefined)}
      />
      {IS_MAC && (
        <SwitchRow
          label="Option as Alt"
          note="Option then sends shortcuts to terminal programs, and types no characters such as @."
          path={['optionAsAlt']}
          value={settings.optionAsAlt}
        />
      )}
      <TextRow
        oneLine
        label="Editor"
        note="Opens the files that you click in a terminal. If empty, Reins looks for one."
        placeholder="code --goto {file}:{line}:{column}"
        value={settings.editor}
        save={(text) => saveSetting(['editor'], text.trim() || undefined)}
      />
      <SwitchRow
        label="Notifications"
        note="The desktop app tells you when a session out of sight needs you or finishes."
        path={['notifications']}
        value={settings.notifications}
      />
      {policyRow('defaultPolicy', 'Default policy', 'What a new agent may do without asking.')}
      {policyRow(
        'maxPolicy',
        'Widest policy',
        'No agent starts with more. Wider sessions are narrowed when they resume.',
      )}
      <SwitchRow
        label="Continue after a usage limit"
        note="Tells a stopped agent to go on once its limit resets, unless you have typed in it."
        path={['continueAfterLimit']}
        value={settings.continueAfterLimit}
      />
      <TextRow
        oneLine
        label="Hosts for a limited network"
        note="What a sandbox with a limited network reaches, besides the CLI’s own vendor."
        placeholder="*.example.com localhost:11434"
        value={settings.sandbox.domains.join(' ')}
        save={(text) => saveSetting(['sandbox', 'domains'], text.match(/[^\s,]+/g) ?? undefined)}
      />
      <TextRow
        label="Guidance"
        note="Instructions that every agent gets when it starts."
        placeholder="Run the tests before you say that you are done."
        value={settings.guidance}
        save={(text) => saveSetting(['guidance'], text || undefined)}
      />
      {isDesktop && (
        <Row label="The reins command" note="Starts and follows sessions from any terminal or script.">
          <button type="button" className="button" onClick={() => runCommand('install-command')}>
            Install
          </button>
        </Row>
      )}
      <Row label="Settings file" note="JSON with comments. You can edit it by hand." stacked>
        <p className="code-line">
          <code>{path}</code>
          <CopyButton text={path} label="Copy the path" />
        </p>
      </Row>
    </>
  );
}
