const CSI = '\x1b[';
const ALTERNATE_MODES = [47, 1047, 1049];
/** The modes that are off in a new terminal. Reports of focus and theme are the mirror's to send. */
const MODES_OFF = [1, 6, 9, 45, 66, 1000, 1002, 1003, 1006, 1016, 2004, 2026];
const MODES_ON = [7, 25];
const MODES = [...MODES_OFF, ...MODES_ON, ...ALTERNATE_MODES, 1048];

/** Each screen has its own stack of kitty keyboard flags. */
const LEGACY_KEYS = `${CSI}<99u${CSI}=0u`;
const DEFAULTS = [
  ...MODES_OFF.map((mode) => `${CSI}?${mode}l`),
  ...MODES_ON.map((mode) => `${CSI}?${mode}h`),
  `${CSI}4l${CSI}20l${CSI}r${CSI}0m${CSI}0 q\x1b>\x1b(B\x1b)B\x0f\x1b]8;;\x07${LEGACY_KEYS}`,
].join('');
const CLEAR = `${CSI}H${CSI}J`;

const SEQUENCE =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]?|\][^\x07\x18\x1a\x1b]*(?:\x07|\x1b\\)?|[PX^_][^\x18\x1a\x1b]*|[ -/]*[0-~]?)|\x05|\r?\n/g;
/** What draws, moves, or chooses how keys are sent. None of it has a reply, or reaches the scrollback. */
const HARMLESS = new RegExp(
  `^\x1b(?:${[
    /\[[\d;:]*[@A-IK-MPSTXZ`abdefgmrsu]/,
    /\[\??[0-2]?[JK]/,
    /\[(?:4|20)[hl]/,
    /\[(?:\d* q|[01]?"q|!p)/,
    /\[[<=>][\d;]*u/,
    // Titles, links, and writes to the clipboard.
    /\](?:[028];[^\0-\x1f]*|52;\w*;[\w+/=]*)(?:\x07|\x1b\\)/,
    /[78DEHM=>]|[()][0AB]/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
);
const PRIVATE_MODES = /^\x1b\[\?([\d;]+)([hl])$/;

/**
 * Turns a session's stream into text for somebody else's terminal. Only what is known to be harmless gets
 * through, so that terminal is asked nothing, keeps its scrollback, and can be put back as it was.
 */
export class OuterScreen {
  #alternate = false;

  get isAlternate(): boolean {
    return this.#alternate;
  }

  /** Saves the title, asks for focus reports, and scrolls what is on the screen into the scrollback. */
  enter(rows: number): string {
    return `${CSI}22;0t${CSI}?1004h${'\n'.repeat(rows - 1)}${CSI}H`;
  }

  leave(): string {
    return `${this.#reset()}${CSI}?1004l${CSI}23;0t${CSI}999H\n`;
  }

  /** `data` must end between escape sequences. */
  output(data: string): string {
    return data
      .replace(/[\x80-\x9f]/g, (control) => `\x1b${String.fromCharCode(control.charCodeAt(0) - 0x40)}`)
      .replace(SEQUENCE, (sequence) => this.#translate(sequence));
  }

  /** A session's last snapshot comes with its scrollback, which would push the terminal's own away. */
  snapshot(data: string, rows: number): string {
    const [normal = '', ...alternate] = data.split(`${CSI}?1049h`);
    const screen = [normal.split('\r\n').slice(-rows).join('\r\n'), ...alternate].join(`${CSI}?1049h`);
    return this.blank() + this.output(screen);
  }

  blank(): string {
    return this.#reset() + CLEAR;
  }

  /** Lies over the top right corner until the next snapshot. */
  label(text: string, cols: number): string {
    const shown = ` ${text} `.slice(0, cols);
    return `\x1b7${CSI}1;${cols - shown.length + 1}H${CSI}0;7m${shown}\x1b8`;
  }

  #reset(): string {
    const leaveAlternate = this.#alternate ? `${LEGACY_KEYS}${CSI}?1049l` : '';
    this.#alternate = false;
    return leaveAlternate + DEFAULTS;
  }

  #translate(sequence: string): string {
    if (sequence === '\r\n' || HARMLESS.test(sequence)) return sequence;
    // Node's raw mode still puts a carriage return before each line feed.
    if (sequence === '\n') return '\x1bD';
    if (sequence === '\x1bc') return this.blank();
    const [, list = '', action] = PRIVATE_MODES.exec(sequence) ?? [];
    const modes = list
      .split(';')
      .map(Number)
      .filter((mode) => MODES.includes(mode));
    if (modes.some((mode) => ALTERNATE_MODES.includes(mode))) this.#alternate = action === 'h';
    return modes.length > 0 ? `${CSI}?${modes.join(';')}${action}` : '';
  }
}
