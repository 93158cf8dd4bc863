import type { TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';

/** What a view may owe before it is skipped ahead. It is also what an interrupt has to wait behind. */
export const MAX_UNACKED_LENGTH = 256 * 1024;
/** Counted for each frame on top of its data, which bounds the number of small ones. */
const FRAME_COST = 64;
/** Nobody can read a flood, so views are spared it and get a picture of the screen this often. */
const FLOOD_PICTURE_MS = 250;

type Update = { kind: 'output'; data: string } | ({ kind: 'resize' } & TerminalSize);

/** A long text for the clipboard looks like a flood, and no snapshot would hold it. It always starts its frame. */
function copyRequestIn(update: Update): Update | undefined {
  const data = update.kind === 'output' && /^\x1b\]52;[^\x07\x1b]*(\x07|\x1b\\)/.exec(update.data)?.[0];
  return data ? { kind: 'output', data } : undefined;
}

interface Viewer {
  wantsScrollback: boolean;
  /** Its last snapshot left out some scrollback. */
  partial: boolean;
  snapshotAt: number;
  seq: number;
  unacked: { seq: number; cost: number }[];
  owed: number;
  /** It has missed a frame, and gets nothing more until it has acknowledged the rest. */
  behind: boolean;
}

export interface ViewerSource {
  snapshot(withScrollback: boolean): { data: string; partial: boolean } & TerminalSize;
  isFlooded(): boolean;
  /** Whether a snapshot with the scrollback is quick to make. `Viewers.complete` is called once it is again. */
  isTidy(): boolean;
  send(view: number, frame: TerminalFrame): void;
}

/** The views of one terminal. Nothing here ever holds the program back. */
export class Viewers {
  readonly #viewers = new Map<number, Viewer>();
  readonly #source: ViewerSource;

  constructor(source: ViewerSource) {
    this.#source = source;
  }

  attach(view: number, wantsScrollback: boolean): void {
    const viewer = {
      wantsScrollback,
      partial: false,
      snapshotAt: 0,
      seq: 0,
      unacked: [],
      owed: 0,
      behind: false,
    };
    this.#viewers.set(view, viewer);
    this.#synchronise(view, viewer, wantsScrollback);
  }

  detach(view: number): void {
    this.#viewers.delete(view);
  }

  ack(view: number, seq: number): void {
    const viewer = this.#viewers.get(view);
    if (!viewer) return;
    while (viewer.unacked[0] && viewer.unacked[0].seq <= seq)
      viewer.owed -= viewer.unacked.shift()?.cost ?? 0;
    this.#catchUp(view, viewer);
  }

  /** Call `catchUp` once the mirror has the update too. */
  broadcast(update: Update): void {
    for (const [view, viewer] of this.#viewers) {
      // A resize can bring back to the screen rows that the view does not have.
      const cannotFollow = update.kind === 'resize' && viewer.partial;
      viewer.behind ||= cannotFollow || this.#source.isFlooded() || viewer.owed > MAX_UNACKED_LENGTH;
      const sent = viewer.behind ? copyRequestIn(update) : update;
      if (!sent || viewer.owed > MAX_UNACKED_LENGTH) continue;
      const cost = FRAME_COST + (sent.kind === 'output' ? sent.data.length : 0);
      this.#send(view, viewer, { ...sent, seq: ++viewer.seq }, cost);
    }
  }

  /** Gives a snapshot to each view that is behind and ready for one. */
  catchUp(): void {
    for (const [view, viewer] of this.#viewers) this.#catchUp(view, viewer);
  }

  /** Gives the scrollback to the views that had to do without it. */
  complete(): void {
    for (const viewer of this.#viewers.values()) viewer.behind ||= viewer.wantsScrollback && viewer.partial;
    this.catchUp();
  }

  /** Leaves every view with the whole of the last state. */
  finish(): void {
    for (const [view, viewer] of this.#viewers) {
      if (viewer.behind || viewer.partial) this.#synchronise(view, viewer, true);
    }
    this.#viewers.clear();
  }

  #catchUp(view: number, viewer: Viewer): void {
    if (!viewer.behind || viewer.unacked.length > 0) return;
    const flooded = this.#source.isFlooded();
    if (flooded && performance.now() - viewer.snapshotAt < FLOOD_PICTURE_MS) return;
    this.#synchronise(view, viewer, viewer.wantsScrollback && !flooded && this.#source.isTidy());
  }

  #synchronise(view: number, viewer: Viewer, withScrollback: boolean): void {
    const snapshot = this.#source.snapshot(withScrollback);
    Object.assign(viewer, { behind: false, partial: snapshot.partial, snapshotAt: performance.now() });
    this.#send(view, viewer, { kind: 'snapshot', seq: ++viewer.seq, ...snapshot }, FRAME_COST);
  }

  #send(view: number, viewer: Viewer, frame: TerminalFrame, cost: number): void {
    viewer.unacked.push({ seq: frame.seq, cost });
    viewer.owed += cost;
    this.#source.send(view, frame);
  }
}
