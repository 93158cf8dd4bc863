import type { Surface } from '@reins/harness-sdk';
import type { Palette, TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';
import type { ChannelCommand } from '../system/ssh-channel.ts';

/*
 * Main talks to keepers of earlier releases for as long as they hold sessions. Add to this protocol, and
 * never change or reuse a name in it.
 *
 * A keeper is started as `keeper.cjs <socket path> <generation>` and prints one line once it listens.
 * The newest connection is main; an older one is closed.
 */

/** One OSC 7501 record. The program's main record has the id `''`. */
export interface StatusReport {
  id: string;
  state: 'idle' | 'working' | 'blocked' | 'done' | 'error';
  message: string | null;
  /** When the record last changed its state. */
  at: number;
}

/** How things stand with a program on another machine. */
export interface RemoteFacts {
  link: 'connecting' | 'up' | 'down';
  /** Known once the link has been up. */
  pid: number | null;
  /** Why its terminal is out of reach, where the machine itself answers. */
  problem: string | null;
  /** The machine has not confirmed some input. If the link is down, it never will. */
  inputInDoubt: boolean;
}

/** All that a terminal tells of its program now. It is a level, not an edge, so main may miss any number. */
export interface TerminalFacts extends Surface {
  /** When the title last changed. */
  titleAt: number;
  /** The last few changes of the title, oldest first. One may have lasted only a moment. */
  recentTitles: { text: string; at: number }[];
  /** When the program last wrote anything, or 0. */
  outputAt: number;
  reports: StatusReport[];
  /** How many turns the main record has shown. Going on after a dialog is not a new one. */
  turnsStarted: number;
  /** Grows with every input and every change of `reports`. */
  revision: number;
  remote?: RemoteFacts;
}

export interface TerminalInfo {
  id: string;
  pid: number;
  facts: TerminalFacts;
}

export interface TerminalExit {
  /** Null if the program vanished, as in a reboot of its machine. */
  exitCode: number | null;
  signal: number | null;
  at: number;
}

/** Files that the keeper writes, each atomically and with mode 0600, in a terminal's `folder`. */
export const SAVED_TERMINAL_FILE = 'terminal.json.gz';
export const EXIT_FILE = 'exit.json';

/** The content of `SAVED_TERMINAL_FILE`, which outlives the keeper. */
export interface SavedTerminal extends TerminalSize {
  snapshot: string;
  screenText: string;
  /** Scrollback and screen. */
  allText: string;
}

/** A hook event in a launch's spool is refused beyond this size. */
export const MAX_EVENT_BYTES = 16 * 1024 * 1024;

export interface CallbackRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body: string;
}

export interface CallbackResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** What to run for the two channels to a host's tmux server. */
export interface HostCommands {
  /** A control client. */
  control: ChannelCommand;
  /** An `sh` that reads commands. */
  shell: ChannelCommand;
}

export interface RemotePaneSpec {
  /** The launch's `pane.sh` on the host, as a word of `sh`. */
  script: string;
  /** The folder here into which its hook events are moved. */
  spool: string;
  /** Its program has just started, so no terminal has shown any of its output. */
  isNew: boolean;
  /** Whether `foreground` is worth asking the host for. */
  runsJobs: boolean;
}

export interface NewTerminal {
  id: string;
  size: TerminalSize;
  /** An existing private folder for the saved terminal and the exit record. */
  folder: string;
  /** A saved terminal whose text goes above the new program's, with none of its modes. */
  reviveFrom?: string;
}

type Method<Params, Result = null> = { params: Params; result: Result };

export interface KeeperMethods {
  hello: Method<
    { palette: Palette },
    { pid: number; generation: string; callbackUrl: string; terminals: TerminalInfo[] }
  >;
  /** Exit when empty, even while main is connected. Without it, a keeper exits once it is empty and alone. */
  retire: Method<null>;
  palette: Method<Palette>;

  spawn: Method<
    NewTerminal & { file: string; args: string[]; cwd: string; env: Record<string, string> },
    TerminalInfo
  >;
  /** Shows a pane on a host, whether or not that can be reached now. It starts nothing there. */
  follow: Method<NewTerminal & { commands: HostCommands; pane: RemotePaneSpec }, TerminalInfo>;
  /** Gives up a pane that is out of reach, as if it had vanished. */
  unfollow: Method<{ id: string }>;
  /** How a program is stopped on Windows. */
  closeConsole: Method<{ id: string }>;
  /** The connection to a host is up, so its panes need not wait for their next try. */
  reach: Method<{ host: string }>;
  /** The facts after all output received so far has been parsed. */
  facts: Method<{ id: string }, TerminalFacts>;
  /** Plain text with wrapped rows joined. `all` adds the scrollback. */
  read: Method<{ id: string; all: boolean }, string>;
  /**
   * Automated input. It is written only if the facts are still at `revision` once all output received so
   * far has been parsed. A `facts` event follows it, even if nothing changes.
   */
  writeIf: Method<{ id: string; data: string; revision: number }, boolean>;

  /** View numbers are main's, and all views end with its connection. */
  attach: Method<{ id: string; view: number; scrollback: boolean }>;
  detach: Method<{ view: number }>;
  ack: Method<{ view: number; seq: number }>;
  input: Method<{ id: string; data: string; binary?: boolean }>;
  resize: Method<{ id: string; size: TerminalSize }>;
  /** The focused terminal is parsed first. A program that asked for focus reports hears of real changes only. */
  focus: Method<{ id: string; focused: boolean }>;

  /** Gives whether the request's connection was still open. */
  callbackResponse: Method<{ request: number; response: CallbackResponse }, boolean>;
}

export interface KeeperEvents {
  frame: { view: number; frame: TerminalFrame };
  /** At once when `reports` change. Otherwise shortly after output or input settles, and throttled. */
  facts: { id: string; facts: TerminalFacts };
  /** Sent after the last frame, and after both files are written. The keeper then forgets the terminal. */
  exit: { id: string; exit: TerminalExit };
  /** An HTTP request to `callbackUrl`, which main answers with `callbackResponse`. */
  callback: { request: number } & CallbackRequest;
  /** For the log. */
  fault: string;
}
