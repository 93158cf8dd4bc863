import type { TerminalSize } from '../../shared/terminal/stream.ts';
import type { TerminalInfo } from '../keeper/protocol.ts';
import type { Keeper } from '../keepers/keeper-pool.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionFolder } from '../sessions/session-folder.ts';
import type { RemoteLaunch } from '../store/records.ts';
import type { Env } from '../system/session-env.ts';
import type { PlanTarget } from './plan.ts';
import type { Staged } from './stage.ts';

interface PlaceRequest {
  folder: SessionFolder;
  launchId: string;
  harnessId: string;
  /** Whether it has a use for the MCP server. */
  wantsTools: boolean;
  keeper: Keeper;
}

/** Where one launch keeps its files, and how it reaches Reins. */
export interface Place extends Pick<PlanTarget, 'folder' | 'dataFolder' | 'packsFolder'> {
  callback: { url: string } | { problem: string } | undefined;
  remote: RemoteLaunch | null;
}

export interface StartRequest {
  argv: string[];
  /** The CLI's own file, if `argv` starts with its sandbox. */
  inner?: string | undefined;
  cwd: string;
  env: Env;
  size: TerminalSize;
  staged: Staged;
  /** A saved terminal whose text goes above the program's. */
  reviveFrom: string | undefined;
}

/** All that differs between a launch here and one on a host. */
export interface Site {
  place(request: PlaceRequest): Place | Promise<Place>;
  /** If it rejects with `disconnected`, the program may be running. */
  start(session: Session, keeper: Keeper, request: StartRequest): Promise<TerminalInfo>;
}
