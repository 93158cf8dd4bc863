import { delimiter, dirname } from 'node:path';
import type { CORE_API } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { layoutSchema } from '../../shared/layout.ts';
import type { TurnWatch } from '../checkpoints/turn-watch.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { KeeperPool } from '../keepers/keeper-pool.ts';
import type { Limits } from '../limits/limits.ts';
import type { Machines } from '../machines/machines.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import { readSession, waitForState } from '../sessions/queries.ts';
import { plainLine } from '../status/plain-text.ts';
import type { Store } from '../store/store.ts';
import type { ViewHub } from '../views/view-hub.ts';
import { type CallContext, type Handlers, refuseBrowser } from './connection.ts';
import type { StateFeed, StateSources } from './state-feed.ts';

/** A connection shows a handful of panes. */
const MAX_VIEWS = 200;
/** A keeper that started at once would take a core from the window's first drawing. */
const KEEPER_DELAY_MS = 250;

/** What only the desktop app can do. */
export interface Desktop {
  show(): void;
  pickFolder(): Promise<string | null>;
  /** Gives the path of the `reins` command that it has written. */
  installCommand(): string;
}

export interface HandlerParts extends StateSources {
  home: string;
  desktop: Desktop | undefined;
  feed: StateFeed;
  inputs: InputQueues;
  keepers: KeeperPool;
  lifecycle: Lifecycle;
  limits: Limits;
  machines: Machines;
  store: Store;
  turnWatch: TurnWatch;
  viewHub: ViewHub;
  quit(stopAll: boolean): Promise<void>;
}

export function createHandlers(parts: HandlerParts): Pick<Handlers, keyof typeof CORE_API> {
  const { feed, keepers, lifecycle, projects, sessions, store } = parts;
  const desktop = (context: CallContext) => {
    refuseBrowser(context);
    if (!parts.desktop) throw new ReinsError('refused', 'This needs the desktop app.');
    return parts.desktop;
  };
  const viewOf = ({ views }: CallContext, number: number) => {
    const view = views.get(number);
    if (!view) throw new ReinsError('not-found', `View ${number} is not attached.`);
    return view;
  };
  const detach = ({ views }: CallContext, number: number) => {
    views.get(number)?.close();
    views.delete(number);
  };
  const name = (text: string) => plainLine(text, text.length);

  return {
    'state.get': () => feed.state(),
    'state.watch': (_, context) => {
      // Someone is looking, so a launch is likely. A failure is reported to that launch.
      setTimeout(() => keepers.current().catch(() => {}), KEEPER_DELAY_MS).unref();
      void parts.catalog.on(null).verifyNew();
      return feed.watch(context);
    },

    'host.status': () => ({
      pid: process.pid,
      keeperPids: keepers.pids(),
      kind: parts.desktop ? 'desktop' : 'windowless',
      home: parts.home,
    }),
    'host.quit': ({ stopAll }) => parts.quit(stopAll),

    'desktop.pickFolder': (_, context) => desktop(context).pickFolder(),
    'desktop.installCommand': (_, context) => {
      const path = desktop(context).installCommand();
      return { path, isOnPath: (parts.login.env.PATH ?? '').split(delimiter).includes(dirname(path)) };
    },
    'desktop.show': ({ project }, context) => {
      desktop(context).show();
      if (project !== undefined) feed.command({ name: 'new-session', project: projects.get(project).id });
    },

    'harnesses.refresh': async ({ host }) => {
      await parts.machines.reach(host);
      await parts.catalog.on(host).refresh();
    },
    'harnesses.discover': ({ harness, host, force }) =>
      parts.catalog.on(host).discover(parts.catalog.get(harness), force),

    'folders.complete': ({ path }) => projects.complete(path),
    'projects.add': (input) => projects.add(input.path, input.name && name(input.name)),
    'projects.rename': (input) => projects.rename(input.project, name(input.name)),
    'projects.find': ({ path }) => projects.holding(path),
    'projects.remove': (input) => {
      const project = projects.get(input.project);
      const own = sessions.all().filter(({ record }) => record.projectId === project.id);
      if (own.some(({ record, isLive }) => isLive || !record.isChat)) {
        throw new ReinsError('refused', `"${project.name}" still has sessions. Remove them first.`);
      }
      for (const chat of own) sessions.remove(chat);
      return projects.remove(project);
    },

    'sessions.get': ({ id }) => sessions.get(id).view,
    'sessions.launch': async (input) => (await lifecycle.launch(input)).view,
    'sessions.resume': async (input) => (await lifecycle.resume(input)).view,
    'sessions.fork': async (input) => (await lifecycle.fork(input)).view,
    'sessions.stop': ({ id }) => lifecycle.stop(sessions.get(id)),
    'sessions.remove': ({ id }) => lifecycle.remove(sessions.get(id)),
    'sessions.rename': ({ id, title }) => {
      const session = sessions.get(id);
      session.change(() => {
        session.record.titles.user = name(title);
      });
    },
    'sessions.send': ({ id, text, asTyped, key }) => parts.inputs.send(sessions.get(id), text, asTyped, key),
    'sessions.continueAfterLimit': ({ id, choice }) => parts.limits.choose(sessions.get(id), choice),
    'sessions.read': ({ id, all }) => readSession(sessions.get(id), all),
    async 'sessions.wait'({ id, states, timeoutMs }, { closed }) {
      const session = sessions.get(id);
      const view = await waitForState(session, states, timeoutMs, closed);
      // What the caller does to the files next must not count as part of the turn.
      await parts.turnWatch.settled(session);
      return view;
    },

    'terminal.attach': ({ id, view, scrollback }, context) => {
      const session = sessions.get(id);
      detach(context, view);
      if (context.views.size >= MAX_VIEWS)
        throw new ReinsError('refused', `${MAX_VIEWS} views are attached already.`);
      context.views.set(
        view,
        parts.viewHub.open(session, (frame) => context.emit('terminal', { view, frame }), scrollback),
      );
    },
    'terminal.detach': ({ view }, context) => detach(context, view),
    'terminal.ack': ({ view, seq }, context) => viewOf(context, view).ack(seq),
    'terminal.input': ({ view, data, binary }, context) => viewOf(context, view).input(data, binary),
    'terminal.resize': ({ view, size }, context) => viewOf(context, view).resize(size),
    'terminal.focus': ({ view, focused }, context) => viewOf(context, view).focus(focused),
    'terminal.theme': ({ scheme }) => keepers.setScheme(scheme),

    'layout.get': (_, { caller }) =>
      layoutSchema.safeParse(store.preference(`layout:${caller}`)).data ?? null,
    'layout.set': ({ layout }, { caller }) => store.savePreference(`layout:${caller}`, layout),
  };
}
