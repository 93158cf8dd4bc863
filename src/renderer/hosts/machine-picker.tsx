import { Laptop, Plus, Server } from 'lucide-react';
import { type FormEvent, useCallback, useState } from 'react';
import { hostNameProblem } from '../../shared/address.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { Select } from '../ui/select.tsx';
import { LinkStatus } from './link-status.tsx';
import { connect } from './remotes.ts';

/** No host's name holds a slash. */
const HERE = '/here';
const OTHER = '/other';

interface Props {
  /** Null is this machine, and undefined a host that is still to be typed. */
  host: string | null | undefined;
  onChange(host: string | null | undefined): void;
}

/** Choosing a host connects to it. */
export function MachinePicker({ host, onChange }: Props) {
  const { value: configured = [] } = useAnswer(useCallback(() => api.call('hosts.suggest', {}), []));
  const projects = useHost((state) => state.projects);
  const [problem, setProblem] = useState<string | null>(null);
  const names = new Set([
    ...projects.flatMap((project) => project.host ?? []),
    ...configured,
    ...(host ? [host] : []),
  ]);

  function choose(name: string) {
    setProblem(null);
    if (name === HERE || name === OTHER) return onChange(name === HERE ? null : undefined);
    connect(name);
    onChange(name);
  }
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('host')).trim();
    const wrong = hostNameProblem(typed);
    if (wrong) setProblem(wrong);
    else choose(typed);
  }

  return (
    <>
      <div className="machine-row">
        <small>On</small>
        <Select
          label="Machine"
          value={host === null ? HERE : (host ?? OTHER)}
          onChange={choose}
          choices={[
            { value: HERE, label: 'This machine', icon: <Laptop aria-hidden /> },
            ...[...names].map((name) => ({ value: name, label: name, icon: <Server aria-hidden /> })),
            { value: OTHER, label: 'Another host, over SSH…', icon: <Plus aria-hidden /> },
          ]}
        />
      </div>
      {host === undefined && (
        <form className="folder-row" onSubmit={submit}>
          <input
            className="input"
            name="host"
            aria-label="Host"
            aria-invalid={problem !== null}
            placeholder="user@example.com"
            autoCapitalize="off"
            spellCheck={false}
            required
            onChange={() => setProblem(null)}
          />
          <button type="submit" className="button" data-kind="primary">
            Connect
          </button>
        </form>
      )}
      <ErrorNote error={problem ?? undefined} />
      <LinkStatus host={host ?? null} quiet />
    </>
  );
}
