import type { TerminalFrame, TerminalSize } from '../../shared/terminal/stream.ts';

/** What a view may owe before it is skipped ahead. It is also what an interrupt has to wait behind. */
export const MAX_UNACKED_LENGTH = 256 * 1024;
/** Counted for each frame on top of its data, which bounds the number of small ones. */
const FRAME_COST = 64;
/** A view that has only the screen gets its scrollback once it has kept up for this long. */
const CALM_MS = 150;

type Update = { kind: 'output'; data: string } | ({ kind: 'resize' } & TerminalSize);

interface Viewer {
  seq: number;
  unacked: { seq: number; cost: number }[];
  owed: number;
  /** It has missed a frame, and gets nothing more until it has acknowledged the rest. */
  behind: boolean;
  /** Set while the view lacks its scrollback. */
  calmTimer?: NodeJS.Timeout;
}

export interface ViewerSource {
  snapshot(withHistory: boolean): { data: string } & TerminalSize;
  /** Whether output is coming so fast that a view would fall behind again while it reads the scrollback. */
  isFlooded(): boolean;
  send(view: number, frame: TerminalFrame): void;
}

/** The views of one terminal. Nothing here ever holds the program back. */
export class Viewers {
  readonly #viewers = new Map<number, Viewer>();
  readonly #source: ViewerSource;
  #skipping = false;

  constructor(source: ViewerSource) {
    this.#source = source;
  }

  get count(): number {
    return this.#viewers.size;
  }

  /** With `screenFirst`, the view can draw before a long scrollback has been sent and parsed. */
  attach(view: number, screenFirst: boolean): void {
    const viewer: Viewer = { seq: 0, unacked: [], owed: 0, behind: false };
    this.#viewers.set(view, viewer);
    this.#synchronise(view, viewer, !screenFirst);
  }

  detach(view: number): void {
    clearTimeout(this.#viewers.get(view)?.calmTimer);
    this.#viewers.delete(view);
  }

  ack(view: number, seq: number): void {
    const viewer = this.#viewers.get(view);
    if (!viewer) return;
    while (viewer.unacked[0] && viewer.unacked[0].seq <= seq)
      viewer.owed -= viewer.unacked.shift()?.cost ?? 0;
    this.#catchUp(view, viewer);
  }

  /** While the whole scrollback is being replaced, views are spared the steps and get only the result. */
  setSkipping(skipping: boolean): void {
    this.#skipping = skipping;
    for (const [view, viewer] of this.#viewers) this.#catchUp(view, viewer);
  }

  broadcast(update: Update): void {
    for (const [view, viewer] of this.#viewers) {
      viewer.behind ||= this.#skipping || viewer.owed > MAX_UNACKED_LENGTH;
      if (viewer.behind) continue;
      const cost = FRAME_COST + (update.kind === 'output' ? update.data.length : 0);
      this.#send(view, viewer, { ...update, seq: ++viewer.seq }, cost);
    }
  }

  /** Leaves every view with the whole of the last state. */
  finish(): void {
    for (const [view, viewer] of this.#viewers) {
      if (viewer.behind || viewer.calmTimer) this.#synchronise(view, viewer, true);
    }
    this.#viewers.clear();
  }

  #catchUp(view: number, viewer: Viewer): void {
    if (this.#skipping || !viewer.behind || viewer.unacked.length > 0) return;
    this.#synchronise(view, viewer, !this.#source.isFlooded());
  }

  #synchronise(view: number, viewer: Viewer, withHistory: boolean): void {
    clearTimeout(viewer.calmTimer);
    viewer.calmTimer = withHistory ? undefined : setTimeout(() => this.#completeLater(view, viewer), CALM_MS);
    viewer.behind = false;
    const snapshot = this.#source.snapshot(withHistory);
    this.#send(view, viewer, { kind: 'snapshot', seq: ++viewer.seq, ...snapshot }, FRAME_COST);
  }

  #completeLater(view: number, viewer: Viewer): void {
    if (viewer.behind) return;
    if (this.#source.isFlooded()) viewer.calmTimer?.refresh();
    else this.#synchronise(view, viewer, true);
  }

  #send(view: number, viewer: Viewer, frame: TerminalFrame, cost: number): void {
    viewer.unacked.push({ seq: frame.seq, cost });
    viewer.owed += cost;
    this.#source.send(view, frame);
  }
}
