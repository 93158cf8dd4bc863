import type { Capability } from '@reins/harness-sdk';
import { messageOf } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import type { Settings } from '../../shared/settings.ts';
import { isPlainTerminal, whyNotLaunchable, whyUnavailable } from '../harnesses/availability.ts';
import { policyChoice } from '../harnesses/policies.tsx';
import { useDiscovery } from '../harnesses/use-discovery.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { useHarnessesOn, useRemote } from '../hosts/remotes.ts';
import { useLayout } from '../layout/layout-store.ts';
import { launchSession } from '../sessions/actions.ts';
import { useLayers } from '../settings/use-layers.ts';
import { draftProject } from './actions.ts';
import { effectivePolicy, preferredHarness } from './choices.ts';
import { useDraft } from './draft.ts';
import { launchInWorktrees } from './worktree-launch.ts';

export type Launch = NonNullable<ReturnType<typeof useLaunch>>;

/** The draft with every default filled in: exactly what Enter would launch. */
export function useLaunch(paneId: string) {
  const draft = useDraft();
  const projects = useHost((host) => host.projects);
  const lastProject = useLayout((layout) => layout.lastProject);
  const lastHarness = useLayout((layout) => layout.lastHarness);

  const project = draftProject(projects, lastProject);
  const harnesses = useHarnessesOn(project?.host);
  const { settings, projectFile, reread } = useLayers(project?.id);
  const remote = useRemote(project?.host);
  const persona = draft.persona === undefined ? undefined : named(settings.personas, draft.persona);
  const harness =
    harnesses.find(({ id }) => id === persona?.harness) ??
    harnesses.find(({ profiles }) => profiles.some(({ id }) => id === draft.profile)) ??
    preferredHarness(harnesses, lastHarness);
  useDiscovery(harness, project?.host);
  const profileId = (persona ? undefined : draft.profile) ?? harness?.defaultProfile;
  const profile = harness?.profiles.find(({ id }) => id === profileId);
  if (!project || !harness || !profile) return undefined;

  const can = (capability: Capability) => harness.capabilities.includes(capability);
  const takesPrompt = can('prompt') && profile.posture !== 'resume';
  const policyUnder = (layers: Settings) =>
    profile.posture === 'unrestricted' || !can('policy')
      ? 'unrestricted'
      : effectivePolicy(harness, draft.policy ?? named(layers.personas, draft.persona ?? '')?.policy, layers);
  const policy = policyUnder(settings);
  const account =
    draft.account === undefined ? (settings.harnesses[harness.id]?.account ?? null) : draft.account;
  const problem =
    whyNotLaunchable(harness, profile, settings) ??
    (harness.policies.some((each) => each.policy === policy)
      ? undefined
      : `${harness.label} has no mode as narrow as “${policyChoice(policy).label}”. Choose one of its own.`);
  const request = {
    project: project.id,
    profile: profile.id,
    persona: persona && draft.persona,
    prompt: takesPrompt && draft.prompt.trim() ? draft.prompt : undefined,
    model: can('model') ? draft.model : undefined,
    effort: can('effort') ? draft.effort : undefined,
    role: can('role') ? draft.role : undefined,
    account: can('auth') ? draft.account : undefined,
    policy: can('policy') ? policy : undefined,
    sandbox: draft.sandbox,
  };

  const possibleRivals = harnesses.filter(
    (each) => takesPrompt && each !== harness && !isPlainTerminal(each) && !whyUnavailable(each),
  );
  const rivals = possibleRivals
    .filter(({ id }) => request.prompt && draft.worktree?.rivals.includes(id))
    .map((each) => ({ profile: each.defaultProfile, policy: effectivePolicy(each, policy, settings) }));
  const start = () =>
    draft.worktree
      ? launchInWorktrees(request, rivals, draft.worktree.name, paneId)
      : launchSession(request, paneId);

  const submit = async () => {
    if (problem || useDraft.getState().launching) return;
    useDraft.setState({ launching: true, error: undefined });
    try {
      if (remote && remote.status !== 'connected') await api.call('hosts.connect', { host: remote.name });
      const now = await reread();
      const newlyIgnored = now.projectFile?.notice && now.projectFile.notice !== projectFile?.notice;
      if (newlyIgnored || policyUnder(now.settings) !== policy)
        throw new Error('The settings that apply here have changed. Check them, then launch again.');
      if (!(await start())) return;
      useLayout.setState({ lastHarness: harness.id });
      // A wider policy is chosen for one launch, never by habit.
      useDraft.setState(({ prompt, worktree }) => ({
        worktree: worktree && { name: '', rivals: [] },
        prompt: prompt === request.prompt ? '' : prompt,
        profile: undefined,
        persona: undefined,
        ...(persona && { model: undefined, effort: undefined }),
        role: undefined,
        account: undefined,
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
    projectFile,
    reread,
    persona,
    account,
    project,
    harness,
    profile,
    policy,
    can,
    takesPrompt,
    possibleRivals,
    problem,
    submit,
  };
}
