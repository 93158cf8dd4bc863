import { isWider, type Policy } from '@reins/harness-sdk';
import { Folder, Server } from 'lucide-react';
import { AccountPicker } from '../harnesses/account-picker.tsx';
import { ABOVE_WIDEST } from '../harnesses/availability.ts';
import { EffortPicker, ModelPicker, RolePicker } from '../harnesses/model-pickers.tsx';
import { policyChoice } from '../harnesses/policies.tsx';
import { useLayout } from '../layout/layout-store.ts';
import { Select } from '../ui/select.tsx';
import { AgentPicker } from './agent-picker.tsx';
import { useDraft } from './draft.ts';
import type { Launch } from './use-launch.ts';

export function ProjectPicker({ projects, project }: Pick<Launch, 'projects' | 'project'>) {
  return (
    <Select
      label="Project"
      value={project.id}
      choices={projects.map(({ id, name, host, path }) => ({
        value: id,
        label: host === null ? name : `${name} on ${host}`,
        note: path,
        icon: host === null ? <Folder aria-hidden /> : <Server aria-hidden />,
      }))}
      onChange={(lastProject) => useLayout.setState({ lastProject })}
    />
  );
}

export function LaunchAccount({ settings, harness, account }: Launch) {
  const names = Object.keys(settings.harnesses[harness.id]?.accounts ?? {});
  if (names.length === 0 && account === null) return null;
  return (
    <AccountPicker
      label="Account"
      names={names}
      value={account}
      onChange={(name) => useDraft.setState({ account: name })}
    />
  );
}

export function LaunchOptions(launch: Launch) {
  const { draft, settings, harness, profile, persona, policy, can } = launch;
  const defaults = settings.harnesses[harness.id];
  const offered = harness.policies.some((each) => each.policy === policy);
  const policies = harness.policies.map((each) =>
    isWider(each.policy, settings.maxPolicy)
      ? { ...policyChoice(each.policy), note: ABOVE_WIDEST, disabled: true }
      : policyChoice(each.policy),
  );

  function choosePolicy(next: Policy) {
    const fixedByProfile = profile.posture === 'unrestricted';
    useDraft.setState({ policy: next, ...(fixedByProfile && { profile: harness.defaultProfile }) });
  }

  return (
    <>
      <AgentPicker {...launch} />
      {can('model') && (
        <ModelPicker
          harness={harness}
          value={draft.model}
          fallback={persona?.model ?? defaults?.model}
          onChange={(model) => useDraft.setState({ model })}
        />
      )}
      {can('effort') && (
        <EffortPicker
          harness={harness}
          value={draft.effort}
          fallback={persona?.effort ?? defaults?.effort}
          onChange={(effort) => useDraft.setState({ effort })}
        />
      )}
      {can('role') && (
        <RolePicker
          harness={harness}
          value={draft.role}
          fallback={persona?.role}
          onChange={(role) => useDraft.setState({ role })}
        />
      )}
      {can('policy') && (
        <Select
          label="Policy"
          value={policy}
          choices={
            offered
              ? policies
              : [
                  { ...policyChoice(policy), note: `${harness.label} has no such mode.`, disabled: true },
                  ...policies,
                ]
          }
          tone={policy === 'unrestricted' ? 'danger' : undefined}
          onChange={choosePolicy}
        />
      )}
    </>
  );
}
