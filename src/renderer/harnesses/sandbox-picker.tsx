import { Box, SquareDashed } from 'lucide-react';
import { SANDBOX_KINDS, type SandboxKind } from '../../shared/model.ts';
import { Select } from '../ui/select.tsx';

export const SANDBOX_TEXT: Record<SandboxKind, { label: string; note: string }> = {
  'open-network': { label: 'Sandbox', note: 'Writes only to the project, and sees no other credentials.' },
  'limited-network': {
    label: 'Sandbox, limited network',
    note: 'Also reaches only its vendor, and the hosts in Settings.',
  },
};

interface Props {
  value: SandboxKind | undefined;
  /** Null is this machine. */
  host: string | null;
  onChange(value: SandboxKind | undefined): void;
}

export function SandboxPicker({ value, host, onChange }: Props) {
  const elsewhere = host !== null && { disabled: true, note: 'There is one only on this machine.' };
  return (
    <Select
      label="Sandbox"
      value={value ?? 'none'}
      choices={[
        {
          value: 'none',
          label: 'No sandbox',
          note: 'Only its policy holds it back.',
          icon: <SquareDashed aria-hidden />,
        },
        ...SANDBOX_KINDS.map((kind) => ({
          value: kind,
          ...SANDBOX_TEXT[kind],
          icon: <Box aria-hidden />,
          ...elsewhere,
        })),
      ]}
      onChange={(next) => onChange(next === 'none' ? undefined : next)}
    />
  );
}
