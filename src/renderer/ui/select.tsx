import { Check, ChevronDown } from 'lucide-react';
import { Select as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { leavePicker } from './focus.ts';

export interface Choice<Value extends string> {
  value: Value;
  label: string;
  icon?: ReactNode;
  /** A second line. For a disabled choice, the reason. */
  note?: string;
  disabled?: boolean;
}

interface Props<Value extends string> {
  label: string;
  value: Value;
  choices: readonly Choice<Value>[];
  onChange(value: Value): void;
  tone?: 'danger';
}

export function Select<Value extends string>({ label, value, choices, onChange, tone }: Props<Value>) {
  const chosen = choices.find((choice) => choice.value === value);
  return (
    <Radix.Root value={value} onValueChange={onChange}>
      <Radix.Trigger className="picker" aria-label={label} title={label} data-tone={tone}>
        {chosen?.icon}
        <span className="truncate">{chosen?.label ?? value}</span>
        <ChevronDown className="picker-arrow" aria-hidden />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="menu"
          position="popper"
          onCloseAutoFocus={leavePicker}
          sideOffset={4}
          collisionPadding={8}
        >
          <Radix.Viewport>
            {choices.map((choice) => (
              <Radix.Item
                key={choice.value}
                className="menu-item"
                value={choice.value}
                disabled={choice.disabled}
              >
                {choice.icon}
                <span className="menu-text">
                  <Radix.ItemText>{choice.label}</Radix.ItemText>
                  {choice.note && <small>{choice.note}</small>}
                </span>
                <Radix.ItemIndicator className="menu-end">
                  <Check />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
