import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Harness } from '../../shared/model.ts';
import type { Account } from '../../shared/settings.ts';
import { AccountPicker } from '../harnesses/account-picker.tsx';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { confirmDanger } from '../ui/overlays.ts';
import { Select } from '../ui/select.tsx';
import { showError } from '../ui/toasts.tsx';
import { Field, FormEnd, Row, saveSetting } from './fields.tsx';
import { useKeychainProblem } from './keychain-status.tsx';
import { useAction } from './use-action.ts';

type KeySource = 'keychain' | 'variable' | 'none';

function summary({ keyId, keyEnv, baseUrl }: Account): string {
  const key = keyId ? 'Key in the keychain' : keyEnv ? `Key from $${keyEnv}` : 'No key';
  return baseUrl ? `${key} · ${baseUrl}` : key;
}

export function AccountSettings({ harness }: { harness: Harness }) {
  const own = useHost((host) => host.settings.harnesses[harness.id]);
  const [adding, setAdding] = useState(false);
  const accounts = Object.entries(own?.accounts ?? {});

  async function remove(name: string) {
    const body = 'A stored key is deleted, and sessions that use the account cannot resume without it.';
    if (await confirmDanger(`Remove the account “${name}”?`, body, 'Remove'))
      await api.call('accounts.remove', { harness: harness.id, name }).catch(showError);
  }

  return (
    <>
      <section className="card" aria-label="Accounts">
        <header>
          <h3>Accounts</h3>
          <button type="button" className="button" data-kind="quiet" onClick={() => setAdding(true)}>
            <Plus aria-hidden />
            Add an account
          </button>
        </header>
        {accounts.map(([name, account]) => (
          <div key={name} className="entry">
            <div className="grow">
              <strong>{name}</strong>
              <p className="note">{summary(account)}</p>
            </div>
            <button
              type="button"
              className="icon-button"
              aria-label={`Remove ${name}`}
              onClick={() => remove(name)}
            >
              <Trash2 aria-hidden />
            </button>
          </div>
        ))}
        {adding && <AccountForm harness={harness} done={() => setAdding(false)} />}
        {!adding && accounts.length === 0 && (
          <p className="note">
            {harness.label} uses its own sign-in. An account gives it another key or address.
          </p>
        )}
      </section>
      {accounts.length > 0 && (
        <Row label="Default account" note="For launches that name none.">
          <AccountPicker
            label="Default account"
            names={accounts.map(([name]) => name)}
            value={own?.account ?? null}
            onChange={(name) => saveSetting(['harnesses', harness.id, 'account'], name ?? undefined)}
          />
        </Row>
      )}
    </>
  );
}

function AccountForm({ harness, done }: { harness: Harness; done(): void }) {
  const problem = useKeychainProblem();
  const accounts = useHost((host) => host.settings.harnesses[harness.id]?.accounts);
  const [chosen, choose] = useState<KeySource>();
  const [form, setForm] = useState({ name: '', key: '', keyEnv: '', baseUrl: '' });
  // A key that is being typed must not lose its field to a late answer.
  const source = chosen ?? (problem && !form.key ? 'variable' : 'keychain');
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    onChange: (value: string) => setForm({ ...form, [key]: value.trim() }),
  });
  const { busy, error, run } = useAction(async () => {
    await api.call('accounts.add', {
      harness: harness.id,
      name: form.name,
      key: source === 'keychain' ? form.key : undefined,
      keyEnv: source === 'variable' ? form.keyEnv : undefined,
      baseUrl: form.baseUrl || undefined,
    });
    done();
  });

  return (
    <form className="form" aria-label="New account" onSubmit={run}>
      <Field label="Name" placeholder="work" required autoFocus {...bind('name')} />
      <Field
        label="Base URL"
        placeholder="The vendor’s own"
        required={source === 'none'}
        {...bind('baseUrl')}
      />
      <div className="field">
        Key
        <Select<KeySource>
          label="Where the key is"
          value={source}
          choices={[
            { value: 'keychain', label: 'Store it in the keychain', disabled: Boolean(problem) },
            { value: 'variable', label: 'Read it from a variable' },
            { value: 'none', label: 'None' },
          ]}
          onChange={choose}
        />
      </div>
      {source === 'keychain' && <Field label="API key" type="password" required {...bind('key')} />}
      {source === 'variable' && (
        <Field label="Variable" placeholder="WORK_API_KEY" required {...bind('keyEnv')} />
      )}
      {problem && (
        <p className="note" data-tone="warning" title={problem}>
          There is no keychain to store a key in. Name a variable that your shell’s profile sets.
        </p>
      )}
      <FormEnd
        action={{ busy, error }}
        label={busy ? 'Saving…' : Object.hasOwn(accounts ?? {}, form.name) ? 'Replace' : 'Save'}
        onCancel={done}
      />
    </form>
  );
}
