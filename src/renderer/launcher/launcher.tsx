import { isWider, narrower } from '@reins/harness-sdk';
import { CornerDownLeft } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import { CommandLabel } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { isPlainTerminal, whyUnavailable } from '../harnesses/availability.ts';
import { HarnessList } from '../harnesses/harness-list.tsx';
import { EnvironmentNote, RecheckButton } from '../harnesses/harness-status.tsx';
import { policyChoice } from '../harnesses/policies.tsx';
import { SandboxPicker } from '../harnesses/sandbox-picker.tsx';
import { LinkStatus } from '../hosts/link-status.tsx';
import { useRemote } from '../hosts/remotes.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { focusPane, isComposing } from '../ui/focus.ts';
import { leaveLauncher } from './actions.ts';
import { useDraft } from './draft.ts';
import { LaunchAccount, LaunchOptions, ProjectPicker } from './launch-options.tsx';
import { ProjectSettingsNote } from './project-settings-note.tsx';
import { type Launch, useLaunch } from './use-launch.ts';
import { WorktreeOptions, WorktreeSwitch } from './worktree-options.tsx';
import './launcher.css';

function placeholderFor({ takesPrompt, profile, harness }: Launch): string {
  if (takesPrompt) return `What should ${harness.label} do?`;
  if (profile.posture === 'resume') return `Press Enter to pick one of ${harness.label}’s conversations.`;
  return `Press Enter to open ${harness.label}. It takes no prompt.`;
}

export function Launcher({ paneId, focused }: { paneId: string; focused: boolean }) {
  const launch = useLaunch(paneId);
  const prompt = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const end = useDraft.getState().prompt.length;
    prompt.current?.setSelectionRange(end, end);
  }, []);
  useEffect(() => {
    // A click on one of the pickers focuses the pane too, and must keep its own focus.
    if (focused && !document.activeElement?.closest('.launcher, .menu')) focusPane();
  }, [focused]);
  if (!launch) return null;
  const { draft, takesPrompt, problem, submit } = launch;

  /** Typing settles the agent, so one that turns out to be missing is not swapped for another. */
  const type = (text: string) => useDraft.setState({ prompt: text, profile: launch.profile.id });

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') leaveLauncher();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    if (!event.repeat) void submit();
  }

  return (
    <div className="launcher">
      <div className="launcher-column">
        <div className="launcher-top">
          <div className="launcher-heading">
            Start in <ProjectPicker {...launch} />
          </div>
          <span className="grow" />
          <LaunchAccount {...launch} />
          <SandboxPicker
            value={draft.sandbox}
            host={launch.project.host}
            onChange={(sandbox) => useDraft.setState({ sandbox })}
          />
          <WorktreeSwitch {...launch} />
        </div>
        <div className="launcher-box">
          <textarea
            ref={prompt}
            aria-label="Prompt"
            placeholder={placeholderFor(launch)}
            value={takesPrompt ? draft.prompt : ''}
            readOnly={!takesPrompt}
            onChange={(event) => type(event.target.value)}
            onKeyDown={onKeyDown}
          />
          <div className="launcher-bar">
            <LaunchOptions {...launch} />
            <button
              type="button"
              className="button"
              data-kind="primary"
              disabled={draft.launching || problem !== undefined}
              onClick={submit}
            >
              {draft.launching ? 'Launching…' : 'Launch'}
              <CornerDownLeft aria-hidden />
            </button>
          </div>
        </div>
        <WorktreeOptions {...launch} />
        <Notes {...launch} />
        <div className="launcher-links">
          {(['new-terminal', 'palette'] as const).map((id) => (
            <button
              key={id}
              type="button"
              className="button"
              data-kind="quiet"
              onClick={() => runCommand(id, { paneId })}
            >
              <CommandLabel id={id} />
            </button>
          ))}
        </div>
        <MissingAgents {...launch} />
      </div>
    </div>
  );
}

function Notes(launch: Launch) {
  const { draft, problem, harness, profile, persona, settings, policy } = launch;
  const { label, note } = policyChoice(policy);
  const mode = harness.policies.find((each) => each.policy === policy);
  const wanted = narrower(draft.policy ?? persona?.policy ?? settings.defaultPolicy, settings.maxPolicy);
  const remote = useRemote(launch.project.host);
  const error = problem ?? draft.error;
  const substitute = wanted !== policy && profile.posture !== 'unrestricted';
  return (
    <div className="launcher-notes">
      <ErrorNote error={error === remote?.message || error === remote?.problem ? undefined : error} />
      <LinkStatus host={launch.project.host} quiet />
      {mode && !isPlainTerminal(harness) && (
        <p className="note" data-tone={substitute && isWider(policy, wanted) ? 'warning' : undefined}>
          <strong>{label}.</strong> {note} {mode.grantsMore}{' '}
          {substitute && `${harness.label} has no “${policyChoice(wanted).label}” mode.`}
        </p>
      )}
      {harness.unverified && (
        <p className="note">
          Reins drives {harness.label} as its documentation says, and was not run against the real program.
        </p>
      )}
      <ProjectSettingsNote key={launch.project.id} {...launch} />
      <EnvironmentNote />
    </div>
  );
}

/** With one working agent, the others explain themselves in the Agent list instead. */
function MissingAgents({ harnesses, project }: Launch) {
  const agents = harnesses.filter((harness) => !isPlainTerminal(harness));
  if (!agents.every(whyUnavailable)) return null;
  return (
    <section className="card" aria-label="Agents">
      <header>
        <h3>No agent is ready</h3>
        <RecheckButton host={project.host} />
      </header>
      <HarnessList harnesses={agents} />
    </section>
  );
}
