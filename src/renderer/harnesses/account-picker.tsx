import { KeyRound } from 'lucide-react';
import { Select } from '../ui/select.tsx';

/** It holds a space, which no account's name may. */
const OWN = 'its own';

interface Props {
  label: string;
  names: string[];
  /** Null is the CLI's own sign-in. */
  value: string | null;
  onChange(value: string | null): void;
}

export function AccountPicker({ label, names, value, onChange }: Props) {
  const icon = <KeyRound aria-hidden />;
  return (
    <Select
      label={label}
      value={value ?? OWN}
      choices={[
        { value: OWN, label: 'Own sign-in', icon },
        ...names.map((name) => ({ value: name, label: name, icon })),
      ]}
      onChange={(name) => onChange(name === OWN ? null : name)}
    />
  );
}
