export type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'keyCode' | 'isComposing' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'
>;

export interface Keyboard {
  mac: boolean;
  optionAsAlt: boolean;
  /** The program has turned the kitty protocol on. */
  kitty: boolean;
}

/** `program` has xterm encode the key. `system` leaves it to make text, compose or paste. */
export type Route = 'program' | 'system' | 'copy' | 'select-all' | 'new-line' | 'page-up';

const CHORDS: Record<string, Route> = { C: 'copy', A: 'select-all', V: 'system' };
const TAKEN_BY_INPUT_METHOD = 229;

export function routeKey(press: KeyPress, { mac, optionAsAlt, kitty }: Keyboard): Route {
  const { key, ctrlKey, shiftKey, altKey, metaKey } = press;
  const isCharacter = [...key].length === 1;
  if (press.isComposing) return 'system';
  if (mac && altKey && !ctrlKey && !metaKey && (isCharacter || key === 'Dead'))
    return optionAsAlt ? 'program' : 'system';
  if (press.keyCode === TAKEN_BY_INPUT_METHOD || key === 'Dead' || key === 'AltGraph') return 'system';

  if (!altKey && (mac ? metaKey && !ctrlKey : ctrlKey && shiftKey && !metaKey)) {
    // A layout without Latin letters has its shortcuts where a US keyboard has them.
    const chord = CHORDS[/^[a-z]$/i.test(key) ? key.toUpperCase() : press.code.replace('Key', '')];
    if (chord) return chord;
  }
  if (shiftKey && !ctrlKey && !altKey && !metaKey) {
    if (key === 'Enter' && !kitty) return 'new-line';
    if (key === 'PageUp') return 'page-up';
  }
  return mac && metaKey && isCharacter ? 'system' : 'program';
}
