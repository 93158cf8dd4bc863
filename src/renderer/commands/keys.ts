export interface Platform {
  mac: boolean;
  browser: boolean;
}

type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'>;

/** Browsers keep these for their own windows, tabs and tools, so there they take Alt as well. */
const RESERVED_BY_BROWSERS = ['N', 'T', 'W'];

const SYMBOLS: Record<string, string> = {
  Comma: ',',
  Backslash: '\\',
  Period: '.',
  Slash: '/',
  Quote: "'",
  BracketLeft: '[',
  BracketRight: ']',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
};

/** These go by the character typed and need no Shift: Ctrl+Shift+- is Ctrl+_, which programs take for undo. */
const BY_CHARACTER: Record<string, string[]> = { '+': ['+', '='], '-': ['-'], '0': ['0'], ';': [';'] };

function needsAlt(key: string, { browser }: Platform): boolean {
  return browser && RESERVED_BY_BROWSERS.includes(key);
}

/** A Latin letter goes by what the layout types. Anything else goes by its place on the keyboard. */
function nameOf({ key, code }: KeyPress): string {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace(/^Key/, '');
}

/** A shortcut is its key with Cmd on macOS and with Ctrl+Shift elsewhere: terminal programs need the rest. */
export function isShortcut(press: KeyPress, key: string, platform: Platform): boolean {
  const { mac } = platform;
  return (
    (BY_CHARACTER[key]?.includes(press.key) ?? (nameOf(press) === key && press.shiftKey === !mac)) &&
    press.metaKey === mac &&
    press.ctrlKey === !mac &&
    press.altKey === needsAlt(key, platform)
  );
}

export function describeShortcut(key: string, platform: Platform): string {
  const alt = needsAlt(key, platform);
  const modifiers = platform.mac
    ? `${alt ? '⌥' : ''}⌘`
    : `Ctrl+${alt ? 'Alt+' : ''}${key in BY_CHARACTER ? '' : 'Shift+'}`;
  return modifiers + (SYMBOLS[key] ?? key);
}
