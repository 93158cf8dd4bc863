import { Command } from 'cmdk';
import { Check, ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState } from 'react';
import type { Harness } from '../../shared/model.ts';
import { leavePicker } from '../ui/focus.ts';
import { Select } from '../ui/select.tsx';

/** It holds a space, which no model or effort may. */
const DEFAULT = 'the default';

interface Props {
  harness: Harness;
  /** Undefined leaves the choice to Settings, or else to the CLI. */
  value: string | undefined;
  /** What Settings would choose. */
  fallback?: string;
  onChange(value: string | undefined): void;
}

export function ModelPicker({ harness, ...choice }: Props) {
  return <NamePicker label="Model" listed={harness.models} {...choice} />;
}

export function RolePicker({ harness, ...choice }: Props) {
  return <NamePicker label="Role" listed={harness.roles} {...choice} />;
}

/** Offers the names that the CLI listed, and takes any other. */
function NamePicker(props: Omit<Props, 'harness'> & { label: string; listed: readonly string[] }) {
  const { label, listed, value, fallback, onChange } = props;
  const noun = label.toLowerCase();
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState('');
  const typed = search.trim();
  const known = new Set([...listed, ...(value ? [value] : [])]);
  const names = [...known].filter((name) => name.toLowerCase().includes(typed.toLowerCase()));

  function toggle(next: boolean) {
    setOpen(next);
    setSearch('');
  }
  const item = (name: string | undefined, text: string) => (
    <Command.Item
      key={name ?? DEFAULT}
      value={name ?? DEFAULT}
      className="menu-item"
      onSelect={() => {
        onChange(name);
        toggle(false);
      }}
    >
      <span className="truncate">{text}</span>
      {name === value && <Check className="menu-end" aria-hidden />}
    </Command.Item>
  );

  return (
    <Popover.Root modal open={open} onOpenChange={toggle}>
      <Popover.Trigger className="picker" role="combobox" aria-label={label} title={label}>
        <span className="truncate">{value ?? fallback ?? `Default ${noun}`}</span>
        <ChevronDown className="picker-arrow" aria-hidden />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu"
          aria-label={`${label}s`}
          onCloseAutoFocus={leavePicker}
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          <Command label={`${label} name`} shouldFilter={false} vimBindings={false} loop>
            <Command.Input
              className="menu-search"
              placeholder={`Any ${noun} name…`}
              value={search}
              onValueChange={setSearch}
            />
            <Command.List>
              {!typed && item(undefined, fallback ? `Default (${fallback})` : `Default ${noun}`)}
              {names.map((name) => item(name, name))}
              {typed && !known.has(typed) && item(typed, `Use “${typed}”`)}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function EffortPicker({ harness, value, fallback, onChange }: Props) {
  const label = (effort: string) => `${effort.charAt(0).toUpperCase()}${effort.slice(1)} effort`;
  return (
    <Select
      label="Effort"
      value={value ?? DEFAULT}
      choices={[
        { value: DEFAULT, label: fallback ? `${label(fallback)} (default)` : 'Default effort' },
        ...harness.efforts.map((effort) => ({ value: effort, label: label(effort) })),
      ]}
      onChange={(effort) => onChange(effort === DEFAULT ? undefined : effort)}
    />
  );
}
