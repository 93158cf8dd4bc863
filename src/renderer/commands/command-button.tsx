import type { Target } from './command.ts';
import { runCommand } from './run.ts';
import { useShortcut, withShortcut } from './shortcuts.ts';
import { COMMANDS, type CommandId } from './table.ts';

interface Props {
  id: CommandId;
  target?: Partial<Target>;
  label?: string;
}

export function CommandButton({ id, target, label = COMMANDS[id].title }: Props) {
  const Icon = COMMANDS[id].icon;
  const shortcut = useShortcut(id);
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={withShortcut(label, shortcut)}
      onClick={() => runCommand(id, target)}
    >
      <Icon aria-hidden />
    </button>
  );
}

function Shortcut({ id }: { id: CommandId }) {
  const shortcut = useShortcut(id);
  return shortcut && <kbd aria-hidden>{shortcut}</kbd>;
}

/** A command's icon, title and shortcut, as the content of a row. */
export function CommandLabel({ id, label = COMMANDS[id].title }: Omit<Props, 'target'>) {
  const Icon = COMMANDS[id].icon;
  return (
    <>
      <Icon aria-hidden />
      <span className="truncate grow">{label}</span>
      <Shortcut id={id} />
    </>
  );
}
