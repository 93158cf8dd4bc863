import type { Capability } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import { whyNotLaunchable } from '../harnesses/availability.ts';
import { useHost } from '../host/host-store.ts';
import { useLayout } from '../layout/layout-store.ts';
import { launchSession } from '../sessions/actions.ts';
import { draftProject } from './actions.ts';
import { effectivePolicy, preferredHarness } from './choices.ts';
import { useDraft } from './draft.ts';

export type Launch = NonNullable<ReturnType<typeof useLaunch>>;

/** The draft with every default filled in: exactly what Enter would launch. */
export function useLaunch(paneId: string) {
  const draft = useDraft();
  const projects = useHost((host) => host.projects);
  const harnesses = useHost((host) => host.harnesses);
  const settings = useHost((host) => host.settings);
  const lastProject = useLayout((layout) => layout.lastProject);
  const lastHarness = useLayout((layout) => layout.lastHarness);

  const project = draftProject(projects, lastProject);
  const harness =
    harnesses.find(({ profiles }) => profiles.some(({ id }) => id === draft.profile)) ??
    preferredHarness(harnesses, lastHarness);
  const profile = harness?.profiles.find(({ id }) => id === (draft.profile ?? harness.defaultProfile));
  if (!project || !harness || !profile) return undefined;

  const can = (capability: Capability) => harness.capabilities.includes(capability);
  const takesPrompt = can('prompt') && profile.posture !== 'resume';
  const policy =
    profile.posture === 'unrestricted' ? 'unrestricted' : effectivePolicy(harness, draft.policy, settings);
  const problem = whyNotLaunchable(harness, profile, settings);
  const request = {
    project: project.id,
    profile: profile.id,
    prompt: takesPrompt && draft.prompt.trim() ? draft.prompt : undefined,
    model: can('model') ? draft.model : undefined,
    effort: can('effort') ? draft.effort : undefined,
    policy: can('policy') ? policy : undefined,
  };

  const submit = async () => {
    if (problem || useDraft.getState().launching) return;
    useDraft.setState({ launching: true, error: undefined });
    try {
      if (!(await launchSession(request, paneId))) return;
      useLayout.setState({ lastHarness: harness.id });
      // A wider policy is chosen for one launch, never by habit.
      useDraft.setState(({ prompt }) => ({
        prompt: prompt === request.prompt ? '' : prompt,
        profile: undefined,
        policy: undefined,
      }));
    } catch (error) {
      useDraft.setState({ error: messageOf(error) });
    } finally {
      useDraft.setState({ launching: false });
    }
  };

  return {
    draft,
    projects,
    harnesses,
    settings,
    project,
    harness,
    profile,
    policy,
    can,
    takesPrompt,
    problem,
    submit,
  };
}
