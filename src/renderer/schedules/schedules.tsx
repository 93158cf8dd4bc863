import { useState } from 'react';
import { counted } from '../../shared/counted.ts';
import { visibleText } from '../../shared/inbox.ts';
import { describeTimes } from '../../shared/schedules.ts';
import type { Run, Schedule } from '../../shared/schedules-api.ts';
import { moment } from '../details/fact.tsx';
import { policyChoice } from '../harnesses/policies.tsx';
import { api } from '../host/connection.ts';
import { useHost, useSession } from '../host/host-store.ts';
import { useLive } from '../host/use-live.ts';
import { show } from '../layout/layout-store.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { closeDialog, confirmDanger } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';
import { ScheduleForm } from './schedule-form.tsx';
import './schedules.css';

const TONES: Partial<Record<Run['outcome'], string>> = { finished: 'success', failed: 'danger' };

const list = () => api.call('schedules.list', {});

export function Schedules() {
  const { value: schedules = [], error } = useLive('schedules', list);
  const [isAdding, setAdding] = useState(false);
  return (
    <div className="screen-column schedules">
      {isAdding ? (
        <ScheduleForm onDone={() => setAdding(false)} />
      ) : (
        <div className="schedule-line">
          <p className="note grow">
            Each run starts an agent and leaves a report in the inbox, also with the window closed. For a
            loop, choose “Repeat a prompt” in a session’s menu.
          </p>
          <button type="button" className="button" data-kind="primary" onClick={() => setAdding(true)}>
            New schedule
          </button>
        </div>
      )}
      <ErrorNote error={error} />
      {schedules.map((schedule) => (
        <Card key={schedule.id} schedule={schedule} />
      ))}
    </div>
  );
}

function Card({ schedule }: { schedule: Schedule }) {
  const { id, name, prompt, plan, policy, nextAt, runs, projectId } = schedule;
  const project = useHost((host) => host.projects.find((each) => each.id === projectId));
  const session = useSession(plan.kind === 'loop' ? plan.sessionId : null);
  const facts = [
    describeTimes(schedule),
    plan.kind === 'loop' ? `in “${session?.title}”` : `${plan.persona ?? plan.profile} in ${project?.name}`,
    policyChoice(policy).label,
    plan.kind === 'cron' && plan.sandbox && 'sandbox',
    plan.kind === 'cron' && plan.worktree && 'fresh worktree',
  ];
  async function remove() {
    if (
      await confirmDanger(`Delete “${name}”?`, 'Its history of runs goes too. Its sessions stay.', 'Delete')
    )
      await api.call('schedules.remove', { id });
  }
  const button = (label: string, act: () => Promise<unknown>) => (
    <button type="button" className="button" onClick={() => act().catch(showError)}>
      {label}
    </button>
  );
  const [last, ...earlier] = runs;
  return (
    <section className="card schedule" aria-label={name}>
      <div>
        <div className="schedule-line">
          <strong className="truncate grow">{name}</strong>
          {button('Run now', () => api.call('schedules.run', { id }))}
          {button(nextAt ? 'Pause' : 'Resume', () =>
            api.call('schedules.pause', { id, paused: nextAt !== null }),
          )}
          {button('Delete', remove)}
        </div>
        {prompt !== name && <blockquote>{prompt}</blockquote>}
        <p className="note">{facts.filter(Boolean).join(' · ')}</p>
        <p className="note" data-tone={nextAt ? undefined : 'warning'}>
          {nextAt ? `Next: ${moment(nextAt)}` : 'Paused'}
        </p>
      </div>
      {last && <RunLine run={last} />}
      {earlier.length > 0 && (
        <details>
          <summary className="note">{counted(earlier.length, 'earlier run')}</summary>
          {earlier.map((run) => (
            <RunLine key={run.startedAt} run={run} />
          ))}
        </details>
      )}
    </section>
  );
}

function RunLine({ run: { dueAt, outcome, note, sessionId } }: { run: Run }) {
  const session = useSession(sessionId);
  function open(id: string) {
    closeDialog();
    show(id);
  }
  return (
    <div className="schedule-line">
      <span className="badge" data-tone={TONES[outcome]}>
        {outcome}
      </span>
      <p className="note grow">
        <strong>{moment(dueAt)}</strong> {note && visibleText(note)}
      </p>
      {session && (
        <button type="button" className="button" data-kind="quiet" onClick={() => open(session.id)}>
          Show session
        </button>
      )}
    </div>
  );
}
