/* A chord is a shortcut as the settings write it, such as `Ctrl+Alt+N`. */

export const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Cmd'] as const;

const CHORD =
  /^(Ctrl\+)?(Alt\+)?(Shift\+)?(Cmd\+)?([A-Z\d,./\\'[\];`=-]|F\d\d?|Left|Right|Up|Down|Home|End|PageUp|PageDown|Enter|Tab|Space)$/;

/** Why it cannot be a shortcut, if it cannot. */
export function chordProblem(chord: string): string | undefined {
  if (!CHORD.test(chord))
    return `Write a shortcut like Ctrl+Alt+N, with its modifiers in the order ${MODIFIERS.join(', ')}`;
  if (!/Ctrl|Alt|Cmd|F\d/.test(chord)) return 'A shortcut needs Ctrl, Alt or Cmd, or a function key';
  if (/^(Ctrl\+Shift|Cmd)\+[ACV]$|^Ctrl\+C$/.test(chord)) return `${chord} belongs to the terminal`;
  return undefined;
}
