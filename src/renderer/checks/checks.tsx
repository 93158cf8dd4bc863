import { RefreshCw } from 'lucide-react';
import { useCallback, useState } from 'react';
import { CHECK_MODES, MODE_NOTES, SEVERITIES } from '../../shared/checks.ts';
import type { CheckSetup } from '../../shared/checks-api.ts';
import { counted } from '../../shared/counted.ts';
import type { Project, Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { isAgent, takesPrompts, useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { useLive } from '../host/use-live.ts';
import { ProjectSettingsNote } from '../launcher/project-settings-note.tsx';
import { type PanelProps, SidePanel } from '../layout/side-panel.tsx';
import { ErrorNote } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { useLayers } from '../settings/use-layers.ts';
import { Select } from '../ui/select.tsx';
import { showError } from '../ui/toasts.tsx';
import { FindingList, sendFindings } from './finding-list.tsx';
import './checks.css';

const GATES = { error: 'on errors', warning: 'on warnings', note: 'on anything' };
const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export function Checks() {
  return <SidePanel id="checks" title="Checks" content={OfSession} />;
}

function OfSession({ session, close }: PanelProps) {
  const { id, projectId } = session;
  const project = useHost((host) => host.projects.find((each) => each.id === projectId));
  const hasTurns = useHost((host) => isAgent(host, session));
  const { projectFile, reread } = useLayers(projectId);
  const { value: setup, error } = useLive(
    'checks',
    useCallback(() => api.call('checks.setup', { project: projectId }), [projectId, projectFile?.digest]),
    { project: projectId },
  );
  const rescan = useAction(() => api.call('checks.rescan', { id }));
  const choose = (choice: Partial<Pick<CheckSetup, 'mode' | 'gate'>>) =>
    api.call('checks.choose', { project: projectId, ...choice }).catch(showError);
  const isSetUp = setup !== undefined && setup.checkers.length > 0;

  return (
    <>
      <header>
        <h2>Checks</h2>
        {isSetUp && (
          <Select
            label="Mode"
            value={setup.mode}
            choices={CHECK_MODES.map((value) => ({ value, label: capital(value), note: MODE_NOTES[value] }))}
            onChange={(mode) => choose({ mode })}
          />
        )}
        {isSetUp && setup.mode === 'block' && (
          <Select
            label="Gate"
            value={setup.gate}
            choices={SEVERITIES.map((value) => ({ value, label: GATES[value] }))}
            onChange={(gate) => choose({ gate })}
          />
        )}
        <span className="grow" />
        {isSetUp && hasTurns && (
          <button
            type="button"
            className="icon-button"
            aria-label="Run the checks again"
            title="Run the checks again"
            disabled={rescan.busy}
            onClick={rescan.run}
          >
            <RefreshCw aria-hidden />
          </button>
        )}
        {close}
      </header>
      <ErrorNote error={error ?? rescan.error} />
      {project && setup?.notice && (
        <div className="checks-setup">
          <ProjectSettingsNote project={project} projectFile={projectFile} reread={reread} />
        </div>
      )}
      {project && setup && !setup.notice && <Suggestions project={project} setup={setup} />}
      {isSetUp && hasTurns && <Findings session={session} />}
      {isSetUp && !hasTurns && (
        <p className="note">Checks follow agents. In a terminal, run “reins checks scan”.</p>
      )}
    </>
  );
}

function Suggestions({ project, setup }: { project: Project; setup: CheckSetup }) {
  const count = setup.checkers.length;
  const { value: suggested = [] } = useAnswer(
    useCallback(() => api.call('checks.suggest', { project: project.id }), [project.id]),
    count,
  );
  if (count > 0 && suggested.length === 0) return null;
  return (
    <div className="checks-setup">
      {count === 0 && (
        <p className="note">
          This project has no checks yet. Reins runs them after each edit of an agent, and tells it what it
          has broken. Name them under “checks” in .reins/config.json.
        </p>
      )}
      {suggested.map(({ name, command }) => (
        <p key={name} className="code-line">
          <code>{command.join(' ')}</code>
          <button
            type="button"
            className="button"
            title="Add it to .reins/config.json"
            onClick={() => api.call('checks.add', { project: project.id, name }).catch(showError)}
          >
            Add {name}
          </button>
        </p>
      ))}
    </div>
  );
}

function Findings({ session }: { session: Session }) {
  const { id, projectId: project } = session;
  const [showsFixed, showFixed] = useState(false);
  const canSend = useHost((host) => takesPrompts(host, session));
  const { value: checks } = useLive(
    'checks',
    useCallback(() => api.call('checks.get', { id }), [id]),
    { project },
  );
  if (!checks) return null;
  const { open, fixed, fixedInAll, failures, scannedAt } = checks;
  const shown = showsFixed ? fixed : open;
  const whyEmpty = showsFixed
    ? 'What was caught and then fixed appears here.'
    : scannedAt === null
      ? 'The checks run once the agent has changed a file.'
      : `${failures.length > 0 ? 'The checks that ran' : 'The checks'} find nothing wrong with this session’s changes.`;
  return (
    <>
      <div className="checks-bar">
        <button type="button" className="picker" aria-pressed={!showsFixed} onClick={() => showFixed(false)}>
          {open.length.toLocaleString('en')} open
        </button>
        <button type="button" className="picker" aria-pressed={showsFixed} onClick={() => showFixed(true)}>
          {fixedInAll.toLocaleString('en')} fixed
        </button>
        <span className="grow" />
        {canSend && !showsFixed && open.length > 0 && (
          <button type="button" className="button" onClick={() => sendFindings(id)}>
            Send {counted(open.length, 'finding')} to the agent
          </button>
        )}
      </div>
      {failures.map(({ checker, message }) => (
        <details key={checker} className="checks-failure">
          <summary>The check “{checker}” failed to run</summary>
          <pre>{message}</pre>
        </details>
      ))}
      {shown.length === 0 ? (
        <p className="note">{whyEmpty}</p>
      ) : (
        <FindingList session={session} findings={shown} canSend={canSend} />
      )}
    </>
  );
}
