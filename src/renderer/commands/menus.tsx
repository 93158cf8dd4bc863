import { Ellipsis } from 'lucide-react';
import { ContextMenu, DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { afterOverlay, leaveOverlay } from '../ui/focus.ts';
import type { Target } from './command.ts';
import { CommandLabel } from './command-button.tsx';
import { applies, runCommand } from './run.ts';
import { COMMANDS, type CommandId } from './table.ts';

export const SESSION_MENU = [
  ['open-beside', 'prompts', 'goal', 'loop', 'rename', 'rewind', 'fork', 'hand-off', 'move'],
  ['continue-after-limit', 'stay-after-limit', 'resume', 'stop', 'remove'],
] as const;

interface Props {
  groups: readonly (readonly CommandId[])[];
  target: Partial<Target>;
}

function Items({ groups, target, kit }: Props & { kit: Pick<typeof ContextMenu, 'Group' | 'Item'> }) {
  return groups.map((group) => (
    <kit.Group key={group.join()} className="menu-group">
      {group
        .filter((id) => applies(id, target))
        .map((id) => (
          <kit.Item
            key={id}
            className="menu-item"
            data-tone={COMMANDS[id].danger ? 'danger' : undefined}
            onSelect={() => afterOverlay(() => runCommand(id, target))}
          >
            <CommandLabel id={id} />
          </kit.Item>
        ))}
    </kit.Group>
  ));
}

export function RightClickMenu({ children, ...items }: Props & { children: ReactNode }) {
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8} onCloseAutoFocus={leaveOverlay}>
          <Items {...items} kit={ContextMenu} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}

export function MoreMenu({ label, ...items }: Props & { label: string }) {
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className="icon-button" aria-label={label} title={label}>
        <Ellipsis aria-hidden />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={leaveOverlay}
        >
          <Items {...items} kit={DropdownMenu} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
