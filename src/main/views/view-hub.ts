import type { TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';
import type { Keeper, KeeperPool } from '../keepers/keeper-pool.ts';
import type { Session } from '../sessions/session.ts';
import { Signal } from '../system/signal.ts';

const BLANK = { cols: 80, rows: 24, snapshot: '' };
/** What a terminal sends when it is only looked at: focus, the mouse, and the release of a key. */
const NOT_KEYS = /\x1b\[(?:[IO]|<[\d;]*[Mm]|M.{3}|[\d:]*;\d*:3[\d;:]*[A-Zu~])/gs;

/** Plain, or as the kitty protocol has it. */
const ENTER = /\r|\x1b\[(?:13|57414)(?:;\d+)?u/;

/** One viewer's line to one session, which follows it from launch to launch. */
/** Escape and Ctrl-C, plain and in the kitty and xterm encodings. */
const INTERRUPTS = /^(?:\x1b+|\x03|\x1b\[(?:27(?:;1(?::1)?)?|99;5(?::1)?)u|\x1b\[27;5;99~)$/;

export interface View {
  ack(seq: number): void;
  input(data: string, binary?: boolean): void;
  resize(size: TerminalSize): void;
  focus(focused: boolean): void;
  close(): void;
}

/** Relays frames from keepers to views. Flow control is between those two, so nothing is buffered here. */
export class ViewHub {
  readonly opened = new Signal<Session>();
  /** Just before a viewer's input is passed on. */
  readonly typing = new Signal<{ session: Session; data: string }>();
  readonly #sinks = new Map<number, (frame: TerminalFrame) => void>();
  readonly #beforeEnter: (session: Session) => Promise<void> | undefined;
  /** The last input that is held back for each session, which any later input must follow. */
  readonly #held = new Map<Session, Promise<void>>();
  #lastNumber = 0;

  /** An Enter waits for whatever `beforeEnter` gives. */
  constructor(keepers: KeeperPool, beforeEnter: (session: Session) => Promise<void> | undefined) {
    this.#beforeEnter = beforeEnter;
    keepers.connected.on((rpc) => rpc.on('frame', ({ view, frame }) => this.#sinks.get(view)?.(frame)));
  }

  open(session: Session, sink: (frame: TerminalFrame) => void, scrollback: boolean): View {
    let link: { keeper: Keeper; id: string; view: number } | undefined;
    /** The launch that the viewer has been given a snapshot of. */
    let shown: string | undefined;
    const unlink = () => {
      if (!link) return;
      link.keeper.rpc.notify('detach', { view: link.view });
      this.#sinks.delete(link.view);
      link = undefined;
    };
    const follow = () => {
      const { keeper } = session;
      const { id } = session.record.launch;
      if (link && link.keeper === keeper && link.id === id) return;
      unlink();
      if (keeper) {
        link = { keeper, id, view: ++this.#lastNumber };
        this.#sinks.set(link.view, (frame) => {
          shown = id;
          sink(frame);
        });
        keeper.rpc.notify('attach', { id, view: link.view, scrollback });
      } else if (!session.isLive && shown !== id) {
        const { cols, rows, snapshot } = session.folder.savedTerminal() ?? BLANK;
        shown = id;
        sink({ kind: 'snapshot', seq: 0, cols, rows, data: snapshot });
      }
    };
    const unfollow = session.updated.on(follow);
    follow();
    this.opened.emit(session);

    return {
      ack: (seq) => link?.keeper.rpc.notify('ack', { view: link.view, seq }),
      input: (data, binary) => {
        const to = link;
        this.#inOrder(session, data, () => {
          this.typing.emit({ session, data });
          if (INTERRUPTS.test(data)) session.interruptedAt = Date.now();
          to?.keeper.rpc.notify('input', { id: to.id, data, binary });
          if (to && data.replace(NOT_KEYS, '') !== '') session.touched.emit();
        });
      },
      resize: (size) => link?.keeper.rpc.notify('resize', { id: link.id, size }),
      focus: (focused) => link?.keeper.rpc.notify('focus', { id: link.id, focused }),
      close: () => {
        unfollow();
        unlink();
      },
    };
  }

  #inOrder(session: Session, data: string, pass: () => void): void {
    const gate = () => (session.isLive && ENTER.test(data) ? this.#beforeEnter(session) : undefined);
    const wait = this.#held.get(session)?.then(gate) ?? gate();
    if (!wait) return void pass();
    const passed: Promise<void> = wait.then(() => {
      if (this.#held.get(session) === passed) this.#held.delete(session);
      pass();
    });
    this.#held.set(session, passed);
  }
}
