import { type Channel, type ChannelCommand, openChannel } from '../../system/ssh-channel.ts';
import { logFault } from '../log.ts';
import type { HostCommands } from '../protocol.ts';
import { ControlClient } from './control-client.ts';
import type { RemotePane } from './remote-pane.ts';
import { SideShell } from './side-shell.ts';

const MIN_RETRY_MS = 50;
const MAX_RETRY_MS = 15_000;
/** How long the shell gets to read its last line and end by itself. */
const LAST_LINE_MS = 1000;

/**
 * A client whose last output can no longer be written waits for ever, and its server with it. The shell ends it,
 * since the keeper or ssh may be gone by then. The client may be gone too, and its pid another's.
 */
const endWithShell = (pid: number) =>
  `trap exit HUP PIPE TERM; trap '{ cat /proc/${pid}/cmdline || ps -ww -o args= -p ${pid}; } 2>/dev/null | grep -qaF pause-after && kill -KILL ${pid}' EXIT\n`;

/** One connection to a host's tmux server. */
export interface TmuxLink {
  control: ControlClient;
  shell: SideShell;
}

/** The panes of one host. They share two ssh channels, because sshd allows only ten to a connection. */
export class TmuxHost {
  commands: HostCommands;
  readonly #panes = new Set<RemotePane>();
  #link: TmuxLink | undefined;
  #hangUp: (() => void) | undefined;
  #isConnecting = false;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = MIN_RETRY_MS;

  constructor(commands: HostCommands) {
    this.commands = commands;
  }

  add(pane: RemotePane): void {
    this.#panes.add(pane);
    if (this.#link) pane.connect(this.#link);
    else this.reach();
  }

  remove(pane: RemotePane): void {
    this.#panes.delete(pane);
    if (this.#panes.size === 0) this.#hangUp?.();
  }

  /** Tries now, since ssh's connection is known to be up. */
  reach(): void {
    this.#retryMs = MIN_RETRY_MS;
    if (this.#link) for (const pane of this.#panes) pane.ring();
    void this.#stayConnected();
  }

  async #stayConnected(): Promise<void> {
    if (this.#isConnecting || this.#panes.size === 0) return;
    clearTimeout(this.#retry);
    this.#isConnecting = true;
    const startedAt = performance.now();
    await this.#serve().catch(logFault);
    this.#link = undefined;
    this.#isConnecting = false;
    for (const pane of this.#panes) pane.disconnect();
    if (performance.now() - startedAt > MAX_RETRY_MS) this.#retryMs = MIN_RETRY_MS;
    this.#retry = setTimeout(() => this.#stayConnected(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, MAX_RETRY_MS);
  }

  /** Returns when the connection is over, or could not be made. */
  async #serve(): Promise<void> {
    const open = (command: ChannelCommand) => openChannel(command).catch(() => undefined);
    const [control, shell] = await Promise.all([open(this.commands.control), open(this.commands.shell)]);
    if (control) shell?.stdin.write(endWithShell(control.remotePid));
    this.#hangUp = () => {
      if (shell?.stdin.writable) shell.stdin.end();
      control?.kill();
      setTimeout(() => shell?.kill(), LAST_LINE_MS).unref();
    };
    if (control && shell && this.#panes.size > 0) {
      const link = { control: this.#listen(control), shell: new SideShell(shell) };
      this.#link = link;
      for (const pane of this.#panes) pane.connect(link);
      await Promise.race([control.ended, shell.ended]);
      this.#link = undefined;
      // With no server left to attach to, it is the shell that can say what became of each program.
      await Promise.all(this.#panes.values().map((pane) => pane.settled()));
    }
    this.#hangUp();
  }

  #listen(channel: Channel): ControlClient {
    const find = (id: string) => this.#panes.values().find((pane) => pane.isKnownAs(id));
    const ignored = new Set<string>();
    const control = new ControlClient(channel, {
      output: (id, bytes) => {
        const pane = find(id);
        if (pane) pane.receive(bytes);
        else if (!ignored.has(id)) {
          // It is another keeper's, or is yet to be located and will then ask for its output again.
          ignored.add(id);
          control.run([`refresh-client -A '${id}:pause'`]).catch(() => {});
        }
      },
      notice: ([name, id = '']) => {
        if (name === '%window-renamed') find(id)?.ring();
        else if (name === '%pause') find(id)?.fallBehind();
        else if (name?.endsWith('window-close')) find(id)?.relocate();
      },
    });
    return control;
  }
}
