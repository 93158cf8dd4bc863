import type { Harness } from '../../shared/model.ts';
import { HarnessAbilities } from '../harnesses/harness-abilities.tsx';
import { EnvironmentNote, HarnessStatus, RecheckButton } from '../harnesses/harness-status.tsx';
import { EffortPicker, ModelPicker } from '../harnesses/model-pickers.tsx';
import { useDiscovery } from '../harnesses/use-discovery.ts';
import { useHost } from '../host/host-store.ts';
import { AccountSettings } from './account-settings.tsx';
import { Row, SwitchRow, saveSetting, TextRow } from './fields.tsx';

export function HarnessSettings({ harness }: { harness: Harness }) {
  const own = useHost((host) => host.settings.harnesses[harness.id]);
  useDiscovery(harness);
  const path = (...keys: string[]) => ['harnesses', harness.id, ...keys];
  function saveArguments(text: string) {
    const words = text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    return saveSetting(path('extraArgs'), words.length > 0 ? words : undefined);
  }

  return (
    <>
      <section className="card" aria-label="Installation">
        <header>
          <h3>On this machine</h3>
          <RecheckButton />
        </header>
        <HarnessStatus harness={harness} />
        <HarnessAbilities harness={harness} />
        <EnvironmentNote />
      </section>
      <SwitchRow
        label="Enabled"
        note="Turning it off leaves running sessions alone."
        path={path('enabled')}
        value={harness.enabled}
      />
      {harness.capabilities.includes('model') && (
        <Row label="Model" note="For launches that name none.">
          <ModelPicker
            harness={harness}
            value={own?.model}
            onChange={(model) => saveSetting(path('model'), model)}
          />
        </Row>
      )}
      {harness.capabilities.includes('effort') && (
        <Row label="Effort" note="How hard the model thinks.">
          <EffortPicker
            harness={harness}
            value={own?.effort}
            onChange={(effort) => saveSetting(path('effort'), effort)}
          />
        </Row>
      )}
      {harness.capabilities.includes('auth') && <AccountSettings harness={harness} />}
      {harness.options.map((option) => (
        <SwitchRow
          key={option.id}
          label={option.label}
          note={option.description}
          path={path('options', option.id)}
          value={own?.options?.[option.id] ?? option.default}
        />
      ))}
      {harness.extraFlags.length > 0 && (
        <TextRow
          label="Extra arguments"
          note={`One argument on each line, with no quotes. Allowed: ${harness.extraFlags.join(', ')}.`}
          value={own?.extraArgs?.join('\n') ?? ''}
          save={saveArguments}
        />
      )}
    </>
  );
}
