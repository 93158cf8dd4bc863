import { isWider, type Policy } from '@reins/harness-sdk';
import { Folder } from 'lucide-react';
import { ABOVE_WIDEST, whyNotLaunchable, whyUnavailable } from '../harnesses/availability.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { EffortPicker, ModelPicker } from '../harnesses/model-pickers.tsx';
import { policyChoice } from '../harnesses/policies.tsx';
import { useLayout } from '../layout/layout-store.ts';
import { Select } from '../ui/select.tsx';
import { useDraft } from './draft.ts';
import type { Launch } from './use-launch.ts';

export function ProjectPicker({ projects, project }: Launch) {
  return (
    <Select
      label="Project"
      value={project.id}
      choices={projects.map(({ id, name, path }) => ({
        value: id,
        label: name,
        note: path,
        icon: <Folder aria-hidden />,
      }))}
      onChange={(lastProject) => useLayout.setState({ lastProject })}
    />
  );
}

export function LaunchOptions({ draft, harnesses, settings, harness, profile, policy, can }: Launch) {
  const defaults = settings.harnesses[harness.id];
  const profiles = harnesses.flatMap((each) =>
    each.profiles
      // A CLI that cannot run says why once, not for each of its profiles.
      .filter(({ id }) => !whyUnavailable(each) || id === each.defaultProfile || id === profile.id)
      .map((option) => {
        const note = whyNotLaunchable(each, option, settings);
        const icon = <HarnessIcon harness={each} />;
        return { value: option.id, label: option.label, icon, note, disabled: note !== undefined };
      }),
  );
  const policies = harness.policies.map((each) =>
    isWider(each.policy, settings.maxPolicy)
      ? { ...policyChoice(each.policy), note: ABOVE_WIDEST, disabled: true }
      : policyChoice(each.policy),
  );

  function chooseProfile(id: string) {
    const sameHarness = harness.profiles.some((each) => each.id === id);
    useDraft.setState({
      profile: id,
      error: undefined,
      ...(!sameHarness && { model: undefined, effort: undefined }),
    });
  }
  function choosePolicy(next: Policy) {
    const fixedByProfile = profile.posture === 'unrestricted';
    useDraft.setState({ policy: next, ...(fixedByProfile && { profile: harness.defaultProfile }) });
  }

  return (
    <>
      <Select label="Agent" value={profile.id} choices={profiles} onChange={chooseProfile} />
      {can('model') && (
        <ModelPicker
          harness={harness}
          value={draft.model}
          fallback={defaults?.model}
          onChange={(model) => useDraft.setState({ model })}
        />
      )}
      {can('effort') && (
        <EffortPicker
          harness={harness}
          value={draft.effort}
          fallback={defaults?.effort}
          onChange={(effort) => useDraft.setState({ effort })}
        />
      )}
      {can('policy') && (
        <Select
          label="Policy"
          value={policy}
          choices={policies}
          tone={policy === 'unrestricted' ? 'danger' : undefined}
          onChange={choosePolicy}
        />
      )}
    </>
  );
}
