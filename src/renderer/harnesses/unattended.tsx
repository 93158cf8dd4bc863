import { isWider, POLICIES, type Policy } from '@reins/harness-sdk';
import { useState } from 'react';
import type { SandboxKind } from '../../shared/model.ts';
import { useHost } from '../host/host-store.ts';
import { useHarnessesOn } from '../hosts/remotes.ts';
import { draftProject } from '../launcher/actions.ts';
import { ProjectPicker } from '../launcher/launch-options.tsx';
import { useLayout } from '../layout/layout-store.ts';
import { useLayers } from '../settings/use-layers.ts';
import { Select } from '../ui/select.tsx';
import { isPlainTerminal, whyUnavailable } from './availability.ts';
import { policyChoice } from './policies.tsx';
import { SandboxPicker } from './sandbox-picker.tsx';

/** The choices for agents that will start while nobody watches, and the pickers that make them. */
export function useUnattended() {
  const projects = useHost((host) => host.projects);
  const project = draftProject(
    projects,
    useLayout((layout) => layout.lastProject),
  );
  const { settings } = useLayers(project?.id);
  const agents = useHarnessesOn(project?.host).filter(
    (each) => !isPlainTerminal(each) && !whyUnavailable(each),
  );
  const [policy, setPolicy] = useState<Policy>();
  const [sandbox, setSandbox] = useState<SandboxKind>();
  const pickers = project && (
    <>
      <ProjectPicker projects={projects} project={project} />
      <Select
        label="Policy"
        value={policy ?? 'usual'}
        tone={policy === 'unrestricted' ? 'danger' : undefined}
        choices={[
          {
            value: 'usual',
            label: 'Usual policy',
            note: `The persona’s, or else “${policyChoice(settings.defaultPolicy).label}”.`,
          },
          ...POLICIES.filter((each) => !isWider(each, settings.maxPolicy)).map(policyChoice),
        ]}
        onChange={(next) => setPolicy(next === 'usual' ? undefined : next)}
      />
      <SandboxPicker value={sandbox} host={project.host} onChange={setSandbox} />
    </>
  );
  return {
    choices: { project: project?.id ?? '', policy, sandbox },
    agents,
    personas: settings.personas,
    pickers,
  };
}
