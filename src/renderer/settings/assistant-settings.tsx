import { useCallback, useId, useState } from 'react';
import {
  ASSISTANT_PROVIDERS,
  type AssistantProvider,
  accountFor,
  PROVIDER_IDS,
} from '../../shared/assistant.ts';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { Select } from '../ui/select.tsx';
import { Field, FormEnd, Row, SwitchRow, saveSetting, TextRow } from './fields.tsx';
import { useAction } from './use-action.ts';

export function AssistantSettings() {
  const { provider: chosen, privacy, allow } = useHost((host) => host.settings.assistant);
  const [provider, setProvider] = useState(chosen ?? 'anthropic');
  return (
    <>
      <Row label="Provider" note="Nothing goes to a model until you have saved one and asked it something.">
        <Select<AssistantProvider>
          label="Provider"
          value={provider}
          choices={PROVIDER_IDS.map((value) => ({ value, label: ASSISTANT_PROVIDERS[value] }))}
          onChange={setProvider}
        />
      </Row>
      <ModelForm key={provider} provider={provider} />
      <SwitchRow
        label="Privacy mode"
        note="Sends no folder, branch, notes or project instructions with a request."
        path={['assistant', 'privacy']}
        value={privacy}
      />
      <TextRow
        label="Allowed commands"
        note="One a line. A single command that starts with these words runs without asking."
        placeholder="None. For example: git status"
        value={allow.join('\n')}
        save={(text) => saveSetting(['assistant', 'allow'], text.match(/\S.*/g) ?? undefined)}
      />
    </>
  );
}

function ModelForm({ provider }: { provider: AssistantProvider }) {
  const { assistant, harnesses } = useHost((host) => host.settings);
  const account = Object.values(harnesses)
    .map(({ accounts }) => accounts?.[accountFor(provider)])
    .find(Boolean);
  const saved = {
    model: (assistant.provider === provider && assistant.model) || '',
    baseUrl: account?.baseUrl ?? '',
  };
  const [form, setForm] = useState({ ...saved, key: '', keyEnv: account?.keyEnv ?? '' });
  const field = (name: keyof typeof form) => ({
    value: form[name],
    onChange: (text: string) => setForm({ ...form, [name]: text.trim() }),
  });
  const { value: models } = useAnswer(
    useCallback(() => api.call('assistant.models', { provider }), [provider]),
  );
  const list = useId();
  const { busy, error, run } = useAction(async () => {
    const { model, baseUrl, key, keyEnv } = form;
    const source = key ? { key } : { keyEnv: keyEnv || undefined };
    await api.call('assistant.setUp', { provider, model, baseUrl: baseUrl || undefined, ...source });
    setForm({ ...form, key: '', keyEnv: key ? '' : keyEnv });
  });
  const isSaved =
    form.model !== '' &&
    form.model === saved.model &&
    form.baseUrl === saved.baseUrl &&
    !form.key &&
    form.keyEnv === (account?.keyEnv ?? '');
  const isCompatible = provider === 'compatible';
  return (
    <form className="form setting" aria-label="Model" onSubmit={run}>
      <Field label="Model" required list={list} {...field('model')} />
      <datalist id={list}>
        {models?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Field
        label="Address"
        required={isCompatible}
        placeholder={isCompatible ? 'http://localhost:11434/v1' : 'The vendor’s own'}
        {...field('baseUrl')}
      />
      <Field
        label="API key"
        type="password"
        placeholder={account?.keyId ? 'In the keychain' : 'Goes to the keychain'}
        {...field('key')}
      />
      <Field label="Or the variable that holds it" placeholder="MY_API_KEY" {...field('keyEnv')} />
      <FormEnd action={{ busy, error }} label={isSaved ? 'Saved' : 'Save'} disabled={isSaved} />
    </form>
  );
}
