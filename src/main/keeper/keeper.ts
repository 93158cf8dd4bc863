import type { Socket } from 'node:net';
import { ReinsError } from '../../shared/errors.ts';
import { answerCall, type RpcCall } from '../../shared/rpc.ts';
import { PALETTES } from '../../shared/terminal/palettes.ts';
import type { Palette } from '../../shared/terminal/stream.ts';
import { readJsonLines, sendJsonLine } from '../system/json-lines.ts';
import { IS_WINDOWS } from '../system/platform.ts';
import type { CallbackRelay } from './callback-relay.ts';
import { KeptTerminal, type TerminalLaunch } from './kept-terminal.ts';
import { logFault, tellFaultsTo } from './log.ts';
import type { KeeperEvents, KeeperMethods, NewTerminal, TerminalInfo } from './protocol.ts';
import { Pty } from './pty.ts';
import { RemotePane } from './remote/remote-pane.ts';
import { TmuxHost } from './remote/tmux-host.ts';
import { Scheduler } from './scheduler.ts';
import { WindowsConsole } from './windows-console.ts';

/** How long a new keeper waits for the main that started it. */
const FIRST_CONNECTION_MS = 15_000;
/** A main that leaves this much unread is stopped or hung. Facts are a level, so they can wait. */
const MAX_UNSENT_BYTES = 4 * 1024 * 1024;

type Handlers = {
  [Name in keyof KeeperMethods]: (
    params: KeeperMethods[Name]['params'],
  ) => KeeperMethods[Name]['result'] extends null ? void : KeeperMethods[Name]['result'];
};

export interface KeeperSetup {
  generation: string;
  relay: CallbackRelay;
  callbackUrl: string;
  /** Called when the keeper has nothing left to do. */
  quit(): void;
}

/** The terminals, and the connection to whichever main is the newest. */
export class Keeper {
  readonly #setup: KeeperSetup;
  readonly #terminals = new Map<string, KeptTerminal>();
  readonly #hosts = new Map<string, TmuxHost>();
  readonly #panes = new Map<string, RemotePane>();
  readonly #views = new Map<number, KeptTerminal>();
  readonly #unsentFacts = new Map<string, () => void>();
  readonly #scheduler = new Scheduler();
  readonly #firstConnection: NodeJS.Timeout;
  #main: Socket | undefined;
  #palette = PALETTES.dark;
  #retired = false;

  constructor(setup: KeeperSetup) {
    this.#setup = setup;
    this.#firstConnection = setTimeout(setup.quit, FIRST_CONNECTION_MS);
  }

  connect(socket: Socket): void {
    clearTimeout(this.#firstConnection);
    this.#dropMain();
    this.#main = socket;
    readJsonLines(socket, (message) => {
      if (this.#main !== socket) return;
      const { id, method, params } = (message ?? {}) as RpcCall;
      void answerCall(id, () => this.#run(method, params), sendJsonLine.bind(null, socket), logFault);
    });
    socket.on('drain', () => {
      for (const send of [...this.#unsentFacts.values()]) send();
    });
    // Every error is followed by `close`.
    socket.on('error', () => {});
    socket.on('close', () => {
      if (this.#main !== socket) return;
      this.#dropMain();
      this.#quitIfDone();
    });
  }

  async saveAll(): Promise<void> {
    await Promise.all(this.#terminals.values().map((terminal) => terminal.abandon()));
  }

  readonly #handlers: Handlers = {
    hello: ({ palette }) => {
      const { generation, callbackUrl, relay } = this.#setup;
      const main = this.#main;
      this.#setPalette(palette);
      tellFaultsTo((text) => this.#emit('fault', text));
      // Requests that were waiting follow the answer.
      setImmediate(
        () => main === this.#main && relay.setMain((callback) => this.#emit('callback', callback)),
      );
      const terminals = [...this.#terminals.keys()].map((id) => this.#describe(id));
      return { pid: process.pid, generation, callbackUrl, terminals };
    },
    retire: () => {
      this.#retired = true;
      setImmediate(() => this.#quitIfDone());
    },
    palette: (palette) => this.#setPalette(palette),
    spawn: (launch) =>
      this.#keep(launch, (events) => new (IS_WINDOWS ? WindowsConsole : Pty)(launch, events)),
    follow: (launch) => {
      const { commands, pane, size } = launch;
      const host = this.#hosts.get(commands.control.host) ?? new TmuxHost(commands);
      this.#hosts.set(commands.control.host, host);
      host.commands = commands;
      return this.#keep(launch, (events) => {
        const remote = new RemotePane(pane, size, host, events);
        this.#panes.set(launch.id, remote);
        return remote;
      });
    },
    unfollow: ({ id }) => this.#panes.get(id)?.end(null),
    closeConsole: ({ id }) => this.#terminals.get(id)?.close(),
    reach: ({ host }) => this.#hosts.get(host)?.reach(),
    facts: ({ id }) => this.#find(id).facts(),
    read: ({ id, all }) => this.#find(id).read(all),
    writeIf: ({ id, data, revision }) => this.#find(id).writeIf(data, revision),
    attach: ({ id, view, scrollback }) => {
      const terminal = this.#find(id);
      this.#detach(view);
      this.#views.set(view, terminal);
      terminal.viewers.attach(view, scrollback);
    },
    detach: ({ view }) => this.#detach(view),
    ack: ({ view, seq }) => this.#views.get(view)?.viewers.ack(view, seq),
    input: ({ id, data, binary }) => {
      if (this.#find(id).input(data, binary ?? false)) return;
      throw new ReinsError('refused', 'The program has ended or is not reading its input.');
    },
    resize: ({ id, size }) => this.#find(id).resize(size),
    focus: ({ id, focused }) => this.#find(id).focus(focused),
    callbackResponse: ({ request, response }) => this.#setup.relay.answer(request, response),
  };

  #run(method: string, params: unknown): unknown {
    if (!Object.hasOwn(this.#handlers, method)) {
      throw new ReinsError('invalid', `This keeper has no method named ${method}.`);
    }
    return this.#handlers[method as keyof Handlers](params as never);
  }

  #keep(launch: NewTerminal, start: TerminalLaunch['start']): TerminalInfo {
    const { id } = launch;
    if (this.#terminals.has(id)) throw new ReinsError('refused', `The terminal ${id} is already running.`);
    const terminal = new KeptTerminal({ ...launch, start }, this.#palette, {
      scheduler: this.#scheduler,
      frame: (view, frame) => this.#emit('frame', { view, frame }),
      facts: (build) => {
        const send = () => {
          this.#unsentFacts.delete(id);
          if (this.#main) this.#emit('facts', { id, facts: build() });
        };
        if ((this.#main?.writableLength ?? 0) > MAX_UNSENT_BYTES) this.#unsentFacts.set(id, send);
        else send();
      },
      exit: (exit) => {
        this.#terminals.delete(id);
        this.#panes.delete(id);
        this.#unsentFacts.delete(id);
        for (const [view, shown] of this.#views) if (shown === terminal) this.#views.delete(view);
        this.#emit('exit', { id, exit });
        this.#quitIfDone();
      },
    });
    this.#terminals.set(id, terminal);
    return this.#describe(id);
  }

  #find(id: string): KeptTerminal {
    const terminal = this.#terminals.get(id);
    if (!terminal) throw new ReinsError('not-found', `The terminal ${id} is not running.`);
    return terminal;
  }

  #describe(id: string): TerminalInfo {
    const terminal = this.#find(id);
    return { id, pid: terminal.pid, facts: terminal.facts() };
  }

  #setPalette(palette: Palette): void {
    this.#palette = palette;
    for (const terminal of this.#terminals.values()) terminal.setPalette(palette);
  }

  #detach(view: number): void {
    this.#views.get(view)?.viewers.detach(view);
    this.#views.delete(view);
  }

  #emit<Name extends keyof KeeperEvents>(event: Name, data: KeeperEvents[Name]): void {
    if (this.#main) sendJsonLine(this.#main, { event, data });
  }

  #dropMain(): void {
    this.#main?.destroy();
    this.#main = undefined;
    this.#unsentFacts.clear();
    this.#setup.relay.setMain(undefined);
    tellFaultsTo(undefined);
    for (const view of this.#views.keys()) this.#detach(view);
  }

  #quitIfDone(): void {
    if (this.#terminals.size > 0) return;
    if (!this.#main) this.#setup.quit();
    // Its `close` comes back here, once the last events have been sent.
    else if (this.#retired) this.#main.destroySoon();
  }
}
