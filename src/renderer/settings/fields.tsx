import { Switch } from 'radix-ui';
import { type ComponentProps, type ReactNode, useState } from 'react';
import type { ApiMethods } from '../../shared/api.ts';
import { api } from '../host/connection.ts';
import { showError } from '../ui/toasts.tsx';
import './forms.css';

/** Says whether the host took the value. Undefined goes back to the default. */
export function saveSetting(
  path: string[],
  value: ApiMethods['settings.set']['params']['value'],
): Promise<boolean> {
  return api.call('settings.set', { path, value }).then(
    () => true,
    (error) => {
      showError(error);
      return false;
    },
  );
}

interface RowProps {
  label: string;
  note?: string;
  /** Puts the control under the text, at full width. */
  stacked?: boolean;
  children: ReactNode;
}

export function Row({ label, note, stacked, children }: RowProps) {
  return (
    <div className="setting" data-stacked={stacked}>
      <div className="grow">
        <strong>{label}</strong>
        {note && <p className="note">{note}</p>}
      </div>
      {children}
    </div>
  );
}

export function SwitchRow({
  label,
  note,
  path,
  value,
}: {
  label: string;
  note?: string;
  path: string[];
  value: boolean;
}) {
  return (
    <Row label={label} note={note}>
      <Switch.Root
        className="switch"
        aria-label={label}
        checked={value}
        onCheckedChange={(on) => saveSetting(path, on)}
      >
        <Switch.Thumb className="switch-thumb" />
      </Switch.Root>
    </Row>
  );
}

interface TextRowProps {
  label: string;
  note: string;
  value: string;
  placeholder?: string;
  oneLine?: boolean;
  save(text: string): Promise<boolean>;
}

/** Saves when the field loses the focus. Text that the host refuses stays, to be corrected. */
export function TextRow({ label, note, value, placeholder, oneLine, save }: TextRowProps) {
  const Control = oneLine ? 'input' : 'textarea';
  const [edited, setEdited] = useState<string>();
  const [refused, setRefused] = useState(false);
  async function commit() {
    if (edited === undefined) return;
    const saved = await save(edited);
    setRefused(!saved);
    if (saved) setEdited((latest) => (latest === edited ? undefined : latest));
  }
  return (
    <Row label={label} note={note} stacked>
      <Control
        className="input"
        aria-label={label}
        aria-invalid={refused}
        placeholder={placeholder}
        spellCheck={false}
        value={edited ?? value}
        onChange={(event) => setEdited(event.target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => oneLine && key === 'Enter' && commit()}
      />
    </Row>
  );
}

interface FieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  onChange(text: string): void;
}

/** A line of a form that is sent as a whole. */
export function Field({ label, onChange, ...input }: FieldProps) {
  return (
    <label className="field">
      {label}
      <input
        className="input"
        autoComplete="off"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
    </label>
  );
}

/** The same for several lines, across the whole form. */
export function LongField({
  label,
  onChange,
  ...area
}: Omit<ComponentProps<'textarea'>, 'onChange'> & Pick<FieldProps, 'label' | 'onChange'>) {
  return (
    <label className="field field-wide">
      {label}
      <textarea className="input" onChange={(event) => onChange(event.target.value)} {...area} />
    </label>
  );
}

export function ErrorNote({ error }: { error: string | undefined }) {
  if (!error) return null;
  return (
    <p className="note" role="alert" data-tone="danger">
      {error}
    </p>
  );
}

interface FormEndProps {
  action: { busy: boolean; error: string | undefined };
  label: string;
  /** There is nothing to send. */
  disabled?: boolean;
  onCancel?(): void;
}

/** A form's error and buttons. */
export function FormEnd({ action: { busy, error }, label, disabled, onCancel }: FormEndProps) {
  return (
    <>
      <ErrorNote error={error} />
      <footer>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button type="submit" className="button" data-kind="primary" disabled={busy || disabled}>
          {label}
        </button>
      </footer>
    </>
  );
}
