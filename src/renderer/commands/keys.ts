import { MODIFIERS } from '../../shared/chords.ts';

export interface Platform {
  mac: boolean;
  browser: boolean;
}

type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'>;

/** Browsers keep these for their own windows, tabs and tools, so there they take Alt as well. */
const RESERVED_BY_BROWSERS = ['N', 'T', 'W'];

/** How chords name the keys that go by their place. */
const NAMES: Record<string, string> = {
  ...{
    Comma: ',',
    Backslash: '\\',
    Period: '.',
    Slash: '/',
    Quote: "'",
    BracketLeft: '[',
    BracketRight: ']',
  },
  ...{ Semicolon: ';', Backquote: '`', Minus: '-', Equal: '=' },
};
const ARROWS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };
const MAC_SIGNS: Record<string, string> = { Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Cmd: '⌘' };

/** These go by the character typed and need no Shift: Ctrl+Shift+- is Ctrl+_, which programs take for undo. */
const BY_CHARACTER: Record<string, string[]> = { '+': ['+', '='], '-': ['-'], '0': ['0'], ';': [';'] };

function needsAlt(key: string, { browser }: Platform): boolean {
  return browser && RESERVED_BY_BROWSERS.includes(key);
}

/** A Latin letter goes by what the layout types. Anything else goes by its place on the keyboard. */
function nameOf({ key, code }: KeyPress): string {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace(/^Key/, '');
}

/** A default shortcut is its key with Cmd on macOS and with Ctrl+Shift elsewhere: terminal programs need the rest. */
export function isShortcut(press: KeyPress, key: string, platform: Platform): boolean {
  const { mac } = platform;
  return (
    (BY_CHARACTER[key]?.includes(press.key) ?? (nameOf(press) === key && press.shiftKey === !mac)) &&
    press.metaKey === mac &&
    press.ctrlKey === !mac &&
    press.altKey === needsAlt(key, platform)
  );
}

function chord(key: string, held: Record<(typeof MODIFIERS)[number], boolean>): string {
  return [...MODIFIERS.filter((name) => held[name]), NAMES[key] ?? key.replace(/^(Arrow|Digit)/, '')].join(
    '+',
  );
}

export function pressedChord(press: KeyPress): string {
  const { ctrlKey: Ctrl, altKey: Alt, shiftKey: Shift, metaKey: Cmd } = press;
  return chord(nameOf(press), { Ctrl, Alt, Shift, Cmd });
}

export function defaultChord(key: string, platform: Platform): string {
  const { mac } = platform;
  return chord(key, {
    Ctrl: !mac,
    Alt: needsAlt(key, platform),
    Shift: !mac && !(key in BY_CHARACTER),
    Cmd: mac,
  });
}

export function describeChord(text: string, { mac }: Platform): string {
  const shown = text.replace(/\b(Left|Right|Up|Down)$/, (name) => ARROWS[name] ?? name);
  return mac ? shown.replace(/(\w+)\+/g, (_, name) => MAC_SIGNS[name] ?? name) : shown;
}
