import { RotateCcw } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { chordProblem } from '../../shared/chords.ts';
import { pressedChord } from '../commands/keys.ts';
import { chordOf, useShortcut } from '../commands/shortcuts.ts';
import { COMMAND_IDS, COMMANDS, type CommandId } from '../commands/table.ts';
import { useHost } from '../host/host-store.ts';
import { showNote } from '../ui/toasts.tsx';
import { ErrorNote, saveSetting } from './fields.tsx';

const MODIFIER_KEYS = ['Control', 'Alt', 'Shift', 'Meta', 'AltGraph'];

async function assign(id: CommandId, chord: string): Promise<void> {
  const chosen = useHost.getState().settings.shortcuts;
  const holder = chord && COMMAND_IDS.find((other) => other !== id && chordOf(other, chosen) === chord);
  if (!(await saveSetting(['shortcuts', id], chord)) || !holder) return;
  if (chosen[holder]) await saveSetting(['shortcuts', holder], '');
  showNote(`“${COMMANDS[holder].title}” had that shortcut, and now has none.`);
}

function ShortcutRow({ id }: { id: CommandId }) {
  const { title } = COMMANDS[id];
  const shortcut = useShortcut(id);
  const isChanged = useHost(({ settings }) => id in settings.shortcuts);
  const [isListening, setListening] = useState(false);
  const [problem, setProblem] = useState<string>();

  function stop() {
    setListening(false);
    setProblem(undefined);
  }

  function take(event: KeyboardEvent) {
    const chord = pressedChord(event);
    if (!isListening || MODIFIER_KEYS.includes(event.key) || ['Tab', 'Shift+Tab'].includes(chord)) return;
    event.preventDefault();
    if (chord === 'Escape') return stop();
    const isRemoval = ['Backspace', 'Delete'].includes(chord);
    const why = isRemoval ? undefined : chordProblem(chord);
    if (why) return setProblem(`${why}.`);
    stop();
    void assign(id, isRemoval ? '' : chord);
  }

  return (
    <li>
      <div className="grow" title={`shortcuts.${id}`}>
        {title}
        <ErrorNote error={problem} />
      </div>
      {isChanged && (
        <button
          type="button"
          className="icon-button"
          aria-label={`Reset the shortcut of ${title}`}
          title="Back to the default"
          onClick={() => saveSetting(['shortcuts', id], undefined)}
        >
          <RotateCcw aria-hidden />
        </button>
      )}
      <button
        type="button"
        className="button"
        aria-label={`${title}: ${shortcut || 'None'}`}
        aria-pressed={isListening}
        data-takes-shortcuts={isListening || undefined}
        onClick={() => setListening(true)}
        onKeyDown={take}
        onBlur={stop}
      >
        {isListening ? 'Press the keys…' : <kbd>{shortcut || 'None'}</kbd>}
      </button>
    </li>
  );
}

export function ShortcutSettings() {
  const chosen = useHost(({ settings }) => settings.shortcuts);
  const unknown = Object.keys(chosen).filter((id) => !Object.hasOwn(COMMANDS, id));
  return (
    <>
      <p className="note">
        Choose a shortcut and press the new keys, or Backspace for none. Terminal programs never see a
        shortcut.
      </p>
      {unknown.length > 0 && (
        <ErrorNote error={`The settings file names no such command: ${unknown.join(', ')}.`} />
      )}
      <ul className="shortcuts">
        {COMMAND_IDS.map((id) => (
          <ShortcutRow key={id} id={id} />
        ))}
      </ul>
    </>
  );
}
