import type { Policy } from '@reins/harness-sdk';
import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Harness } from '../../shared/model.ts';
import type { Persona } from '../../shared/settings.ts';
import { isPlainTerminal, whyUnavailable } from '../harnesses/availability.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { EffortPicker, ModelPicker, RolePicker } from '../harnesses/model-pickers.tsx';
import { policyChoice } from '../harnesses/policies.tsx';
import { useDiscovery } from '../harnesses/use-discovery.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { confirmDanger } from '../ui/overlays.ts';
import { Select } from '../ui/select.tsx';
import { ErrorNote, Field, saveSetting, TextRow } from './fields.tsx';
import { useAction } from './use-action.ts';

export function PersonaSettings() {
  const personas = useHost((host) => host.settings.personas);
  const agents = useHost((host) => host.harnesses).filter((harness) => !isPlainTerminal(harness));
  const [name, setName] = useState('');
  const { busy, error, run } = useAction(async () => {
    if (Object.hasOwn(personas, name)) throw new Error(`There is a persona “${name}” already.`);
    const harness = (agents.find((each) => !whyUnavailable(each)) ?? agents[0])?.id ?? '';
    await api.call('settings.set', { path: ['personas', name], value: { harness } });
    setName('');
  });

  return (
    <>
      <p className="note">
        A persona is an agent with its model, policy and guidance chosen. Start one from the launcher, the
        palette or <code>reins run --persona</code>.
      </p>
      <form className="inline-form" onSubmit={run}>
        <Field
          label="New persona"
          placeholder="reviewer"
          required
          value={name}
          onChange={(text) => setName(text.replaceAll(' ', '-'))}
        />
        <button type="submit" className="button" disabled={busy}>
          Add
        </button>
      </form>
      <ErrorNote error={error} />
      {Object.entries(personas).map(([each, persona]) => (
        <PersonaCard key={each} name={each} persona={persona} agents={agents} />
      ))}
    </>
  );
}

function PersonaCard({ name, persona, agents }: { name: string; persona: Persona; agents: Harness[] }) {
  const harness = useHost((host) => host.harnesses.find(({ id }) => id === persona.harness));
  useDiscovery(harness);
  if (!harness) return null;
  const save = (key: keyof Persona) => (value?: string) => saveSetting(['personas', name, key], value);
  const can = new Set(harness.capabilities);

  /** A model, effort or role means nothing to another CLI. */
  function chooseHarness(id: string) {
    const { policy, guidance } = persona;
    void saveSetting(['personas', name], {
      harness: id,
      ...(policy && { policy }),
      ...(guidance && { guidance }),
    });
  }
  async function remove() {
    if (await confirmDanger(`Remove the persona “${name}”?`, 'Its sessions keep what they have.', 'Remove'))
      await saveSetting(['personas', name], undefined);
  }

  return (
    <section className="card persona" aria-label={name}>
      <header>
        <strong>{name}</strong>
        <button type="button" className="icon-button" aria-label={`Remove ${name}`} onClick={remove}>
          <Trash2 aria-hidden />
        </button>
      </header>
      <div className="persona-pickers">
        <Select
          label="Agent"
          value={harness.id}
          choices={[...new Set([...agents, harness])].map((each) => ({
            value: each.id,
            label: each.label,
            icon: <HarnessIcon harness={each} />,
          }))}
          onChange={chooseHarness}
        />
        {can.has('model') && <ModelPicker harness={harness} value={persona.model} onChange={save('model')} />}
        {can.has('effort') && (
          <EffortPicker harness={harness} value={persona.effort} onChange={save('effort')} />
        )}
        {can.has('role') && <RolePicker harness={harness} value={persona.role} onChange={save('role')} />}
        <Select<Policy | 'default'>
          label="Policy"
          value={persona.policy ?? 'default'}
          choices={[
            { value: 'default', label: 'Default policy' },
            ...harness.policies.map(({ policy }) => policyChoice(policy)),
          ]}
          tone={persona.policy === 'unrestricted' ? 'danger' : undefined}
          onChange={(policy) => save('policy')(policy === 'default' ? undefined : policy)}
        />
      </div>
      <TextRow
        label="Guidance"
        note={
          harness.unavailable.find(({ capability }) => capability === 'guidance')?.reason ??
          'Added to the general guidance, and given again on resume.'
        }
        value={persona.guidance ?? ''}
        save={(text) => save('guidance')(text || undefined)}
      />
    </section>
  );
}
