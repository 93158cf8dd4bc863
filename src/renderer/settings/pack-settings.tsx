import { RefreshCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { InstalledPack } from '../../shared/config-api.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { confirmDanger } from '../ui/overlays.ts';
import { showError } from '../ui/toasts.tsx';
import { ErrorNote, Field } from './fields.tsx';
import { useAction } from './use-action.ts';

export function PackSettings() {
  const packs = useHost((host) => host.packs);
  const takers = useHost((host) => host.harnesses)
    .filter(({ capabilities }) => capabilities.includes('packs'))
    .map(({ label }) => label);
  const [source, setSource] = useState('');
  const [name, setName] = useState('');
  const { busy, error, run } = useAction(async () => {
    await api.call('packs.add', { source: source.trim(), name: name.trim() || undefined });
    setSource('');
    setName('');
  });

  return (
    <>
      <p className="note">
        A pack is a folder or git repository with <code>skills/</code> or <code>agents/</code> in it. Reins
        keeps a copy, and gives it to each new session of {new Intl.ListFormat('en-GB').format(takers)}.
      </p>
      <form className="inline-form" onSubmit={run}>
        <Field
          label="Folder or git URL"
          placeholder="~/my-skills"
          required
          value={source}
          onChange={setSource}
        />
        <Field label="Name" placeholder="Optional" value={name} onChange={setName} />
        <button type="submit" className="button" disabled={busy}>
          {busy ? 'Installing…' : 'Install'}
        </button>
      </form>
      <ErrorNote error={error} />
      {packs.map((pack) => (
        <PackCard key={pack.name} pack={pack} />
      ))}
    </>
  );
}

function PackCard({ pack: { name, source, updatedAt, skills, agents, removed } }: { pack: InstalledPack }) {
  const update = useAction(() => api.call('packs.update', { name }));
  async function remove() {
    if (
      await confirmDanger(
        `Remove the pack “${name}”?`,
        'Running sessions keep it. Its source is untouched.',
        'Remove',
      )
    )
      await api.call('packs.remove', { name }).catch(showError);
  }
  const copied = new Date(updatedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const facts = { Source: [source], Copied: [copied], Skills: skills, Agents: agents };

  return (
    <section className="card" aria-label={name}>
      <header>
        <strong className="grow">{name}</strong>
        <button
          type="button"
          className="button"
          data-kind="quiet"
          disabled={update.busy}
          onClick={update.run}
        >
          <RefreshCw aria-hidden />
          {update.busy ? 'Updating…' : 'Update'}
        </button>
        <button type="button" className="icon-button" aria-label={`Remove ${name}`} onClick={remove}>
          <Trash2 aria-hidden />
        </button>
      </header>
      <dl className="facts">
        {Object.entries(facts)
          .filter(([, values]) => values.length > 0)
          .map(([term, values]) => (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{values.join(', ')}</dd>
            </div>
          ))}
        {removed.length > 0 && (
          <div>
            <dt>Left out</dt>
            <dd>{['Front matter that could grant permissions:', ...removed].join('\n')}</dd>
          </div>
        )}
      </dl>
      <ErrorNote error={update.error && `The copy you had is kept. ${update.error}`} />
    </section>
  );
}
