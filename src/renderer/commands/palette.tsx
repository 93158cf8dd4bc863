import type { Profile } from '@reins/harness-sdk';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { harnessesOn } from '../../shared/installations.ts';
import type { Harness } from '../../shared/model.ts';
import { isMissing, whyNotLaunchable } from '../harnesses/availability.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { type Host, harnessOf, sessionsInOrder, useHost, waitingSessions } from '../host/host-store.ts';
import { remoteNamed } from '../hosts/remotes.ts';
import { show } from '../layout/layout-store.ts';
import { launchSession } from '../sessions/actions.ts';
import { STATE_LABELS, StateIcon } from '../sessions/state-icon.tsx';
import { useLayers } from '../settings/use-layers.ts';
import { Dialog } from '../ui/dialog.tsx';
import { afterOverlay } from '../ui/focus.ts';
import { closeDialog } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';
import { CommandLabel } from './command-button.tsx';
import { matchScore } from './match.ts';
import { applies, resolveTarget, runCommand } from './run.ts';
import { COMMAND_IDS, COMMANDS } from './table.ts';
import './palette.css';

/** Of each group. Typing reaches the rest. */
const MAX_RESULTS = 50;

interface Entry {
  id: string;
  text: string;
  content: ReactNode;
  disabled?: boolean;
  /** Left out until something is typed. */
  searchOnly?: boolean;
  run(): void;
}

function sessionEntries(host: Host): Entry[] {
  return [...new Set([...waitingSessions(host), ...sessionsInOrder(host)])].map((session) => {
    const project = host.projects.find(({ id }) => id === session.projectId);
    const harness = harnessOf(host, session);
    const place = [project?.name, session.branch].filter(Boolean).join(' · ');
    return {
      id: session.id,
      text: `${session.title} ${place} ${harness?.label ?? ''} ${STATE_LABELS[session.state]}`,
      run: () => show(session.id),
      content: (
        <>
          <StateIcon state={session.state} />
          <span className="truncate grow">{session.title}</span>
          <small className="truncate">{place}</small>
          <HarnessIcon harness={harness} />
        </>
      ),
    };
  });
}

function launchEntries(
  harnesses: Harness[],
  layers: ReturnType<typeof useLayers>,
  target: ReturnType<typeof resolveTarget>,
): Entry[] {
  const { project, paneId } = target;
  const { settings, projectFile } = layers;
  if (!project) return [];
  const place = `in ${project.name}${projectFile?.notice ? ', without its own settings' : ''}`;
  const entry = (harness: Harness, profile: Profile, persona?: string): Entry => {
    const problem = whyNotLaunchable(harness, profile, settings);
    const text = persona ? `Launch the ${persona} persona` : `Launch ${profile.label}`;
    return {
      id: `launch:${profile.id}:${persona ?? ''}`,
      text,
      disabled: problem !== undefined,
      searchOnly: isMissing(harness),
      run: () =>
        void launchSession({ project: project.id, profile: profile.id, persona }, paneId).catch(showError),
      content: (
        <>
          <HarnessIcon harness={harness} />
          <span className="truncate grow">{text}</span>
          <small className="truncate">{problem ?? place}</small>
        </>
      ),
    };
  };
  // Personas come last, so that those of the project move no other row when they arrive.
  const personas = Object.entries(settings.personas).flatMap(([name, persona]) => {
    const harness = harnesses.find(({ id }) => id === persona.harness);
    const profile = harness?.profiles.find(({ id }) => id === harness.defaultProfile);
    return harness && profile ? entry(harness, profile, name) : [];
  });
  return [
    ...harnesses.flatMap((harness) => harness.profiles.map((profile) => entry(harness, profile))),
    ...personas,
  ];
}

function commandEntries(): Entry[] {
  return COMMAND_IDS.filter((id) => id !== 'palette' && applies(id)).map((id) => ({
    id,
    text: COMMANDS[id].title,
    content: <CommandLabel id={id} />,
    run: () => runCommand(id),
  }));
}

function rank(heading: string, entries: Entry[], search: string) {
  const matches = entries
    .filter(({ searchOnly }) => search !== '' || !searchOnly)
    .map((entry) => ({ ...entry, score: matchScore(entry.text, search) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RESULTS);
  return { heading, matches, best: matches[0]?.score ?? 0 };
}

export function Palette() {
  // As of opening: rows that moved with every event would slip from under Enter.
  const [{ harnesses, target, fixed }] = useState(() => {
    const host = useHost.getState();
    const fixed = { Sessions: sessionEntries(host), Actions: commandEntries() };
    const target = resolveTarget();
    return { harnesses: harnessesOn(host.harnesses, remoteNamed(host, target.project?.host)), target, fixed };
  });
  const entries = { ...fixed, Launch: launchEntries(harnesses, useLayers(target.project?.id), target) };
  const [search, setSearch] = useState('');
  const groups = Object.entries(entries)
    .map(([heading, group]) => rank(heading, group, search))
    .filter(({ best }) => best > 0)
    .sort((a, b) => b.best - a.best);

  return (
    <Dialog title="Command palette" className="palette" bare>
      <Command label="Search sessions and commands" shouldFilter={false} vimBindings={false} loop>
        <div className="palette-search">
          <Search aria-hidden />
          <Command.Input
            placeholder="Search sessions and commands…"
            value={search}
            onValueChange={setSearch}
          />
          <kbd aria-hidden>Esc</kbd>
        </div>
        <Command.List>
          <Command.Empty>Nothing matches “{search}”.</Command.Empty>
          {groups.map(({ heading, matches }) => (
            <Command.Group key={heading} heading={heading}>
              {matches.map(({ id, content, disabled, run }) => (
                <Command.Item
                  key={id}
                  value={id}
                  className="menu-item"
                  disabled={disabled}
                  onSelect={() => {
                    afterOverlay(run);
                    closeDialog();
                  }}
                >
                  {content}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
