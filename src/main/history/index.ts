import { join } from 'node:path';
import { type HarnessRegistration, whyUnavailable } from '@reins/harness-sdk';
import { formatAddress, type Place } from '../../shared/address.ts';
import { API } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type {
  ConversationDetails,
  ConversationSummary,
  HISTORY_API,
  PastConversation,
  PastMessage,
} from '../../shared/history-api.ts';
import { MAX_MESSAGES_PER_READ } from '../../shared/history-limits.ts';
import type { SandboxKind } from '../../shared/model.ts';
import { localTime } from '../../shared/usage.ts';
import { parseInput } from '../../shared/validation.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed, StateSources } from '../api/state-feed.ts';
import type { Machines } from '../machines/machines.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import { isIn } from '../status/conversation.ts';
import type { DataFolder } from '../system/data-folder.ts';
import type { Log } from '../system/log.ts';
import { composeBrief } from './brief.ts';
import { IndexProcess } from './index-process.ts';
import { whyOpenElsewhere } from './open-elsewhere.ts';
import type { Filters, IndexMethods, Replay } from './protocol.ts';
import { allProblems, rootOf, Transcripts } from './transcripts.ts';

/** Enough to get past any greeting to the first prompt. */
const OPENING_MESSAGES = 10;

export interface HistoryParts extends StateSources {
  data: DataFolder;
  feed: StateFeed;
  lifecycle: Lifecycle;
  log: Log;
  machines: Machines;
}

/** What other features may ask of the index. */
export interface HistoryReader {
  /** Brought up to date, or null while the session has no transcript. */
  ofSession(session: Session): Promise<ConversationSummary | null>;
  read(request: IndexMethods['read']['params']): Promise<PastMessage[]>;
  replay(request: IndexMethods['replay']['params']): Promise<Replay>;
}

/** Local midnight of each of the last `count` days, oldest first. */
function lastDays(count: number): Date[] {
  const now = new Date();
  return Array.from(
    { length: count },
    (_, day) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - count + 1 + day),
  );
}

/** Nothing is started or read until a handler is called. */
export function createHistory({
  catalog,
  data,
  feed,
  lifecycle,
  log,
  machines,
  projects,
  sessions,
}: HistoryParts): {
  handlers: Pick<Handlers, keyof typeof HISTORY_API>;
  reader: HistoryReader;
  close(): void;
} {
  const index = new IndexProcess(
    join(import.meta.dirname, 'history.cjs'),
    join(data.root, 'history.db'),
    log,
  );
  index.progress.on((progress) => feed.broadcast('historyProgress', progress));
  const readable = catalog.roster.filter(({ transcript }) => transcript?.history);

  function harnessNamed(id: string): HarnessRegistration {
    const harness = readable.find((each) => each.id === id);
    if (harness) return harness;
    const known = readable.map((each) => each.id).join(', ');
    throw new ReinsError('invalid', `Reins reads no history of "${id}". It reads that of ${known}.`);
  }

  const transcripts = new Transcripts(index, machines, join(data.root, 'remote-history'));
  const hosts = () => [...new Set([null, ...projects.all().map(({ host }) => host)])];
  const prune = () => transcripts.keepOnly(hosts(), readable);
  projects.changed.on(() =>
    prune().catch((error) => log("A host's transcripts could not be removed", error)),
  );

  function filtersOf({
    project,
    harness,
  }: {
    project?: string | undefined;
    harness?: string | undefined;
  }): Filters {
    const own = project === undefined ? undefined : projects.get(project);
    return {
      harness: harness && harnessNamed(harness).id,
      folders: own && { host: own.host, paths: [own.path, ...projects.worktrees.homesOf(own.id)] },
    };
  }

  /** A running session comes before an ended one. */
  function sessionIn({ harness, host, id }: PastConversation): Session | undefined {
    const holders = sessions
      .all()
      .filter(
        ({ record, view }) =>
          record.harness === harness && view.host === host && isIn(record.conversation, id),
      );
    return holders.find((session) => session.isLive) ?? holders.at(-1);
  }

  async function details(conversation: ConversationSummary): Promise<ConversationDetails> {
    const { host } = conversation;
    const harness = harnessNamed(conversation.harness);
    const session = sessionIn(conversation);
    // A CLI that was started by hand in one of our shells is as unknown as one in another terminal.
    const ours = sessions
      .live()
      .flatMap(({ view }) => (view.harness === harness.id && view.host === host ? view.pid : []));
    // Opening it logs in, and then looks again.
    const canLook = !session?.isLive && (host === null || machines.remote(host).link.isUp);
    const machine = canLook ? await machines.reach(host) : undefined;
    const openElsewhere = machine
      ? await whyOpenElsewhere(machine, harness, await rootOf(machine, harness), conversation, ours)
      : null;
    return { ...conversation, sessionId: session?.id ?? null, openElsewhere };
  }

  /**
   * Starts a session in a conversation's folder, and in the sandbox of the session that holds it. A project that was
   * added for it goes again if that fails.
   */
  async function startIn(
    conversation: PastConversation,
    start: (place: { project: string; cwd: string; sandbox: SandboxKind | undefined }) => Promise<Session>,
  ) {
    const { host, cwd } = conversation;
    const sandbox = sessionIn(conversation)?.record.sandbox;
    if (cwd === null)
      throw new ReinsError('refused', 'The transcript does not say which folder it belongs to.');
    const address = formatAddress({ host, path: cwd });
    const existing = await projects.holding(address);
    const project = existing ?? (await projects.add(address));
    try {
      return (await start({ project: project.id, cwd, sandbox })).view;
    } catch (error) {
      if (!existing && !sessions.all().some(({ record }) => record.projectId === project.id))
        await projects.remove(project);
      throw error;
    }
  }

  const reader: HistoryReader = {
    async ofSession({ harness, view }) {
      if (!harness?.transcript?.history || view.nativeId === null) return null;
      const { host } = view;
      await transcripts.refresh(host, [harness]);
      return index.call('get', { id: view.nativeId, harness: harness.id, host }).catch((error) => {
        if (error instanceof ReinsError && error.code === 'not-found') return null;
        throw error;
      });
    },
    read: (request) => index.call('read', request),
    replay: (request) => index.call('replay', request),
  };

  return {
    reader,
    close: () => index.stop(),
    handlers: {
      'history.refresh': async () => {
        await prune();
        return allProblems(await Promise.all(hosts().map((host) => transcripts.refresh(host, readable))));
      },
      'history.search': ({ text, limit, offset, ...filters }) =>
        index.call('search', { text, limit, offset, ...filtersOf(filters) }),
      'history.get': async (name) => details(await index.call('get', name)),
      'history.read': reader.read,

      'history.ofSession': ({ id }) => reader.ofSession(sessions.get(id)),

      async 'history.open'({ fork, variables, consent, size, ...name }) {
        const found = await index.call('get', name);
        await machines.reach(found.host);
        const conversation = await details(found);
        const { id, title, openElsewhere, sessionId } = conversation;
        const harness = harnessNamed(conversation.harness);
        if (!fork && openElsewhere)
          throw new ReinsError(
            'refused',
            `${openElsewhere} Close it there${harness.provider.fork ? ', or fork it' : ''}.`,
          );
        if (!fork && sessionId !== null) {
          const session = sessions.get(sessionId);
          if (!session.isLive)
            await lifecycle.resume({ id: sessionId, conversation: 'exact', variables, consent, size });
          return session.view;
        }
        const request = {
          harness,
          id,
          title: fork ? `${title} (fork)` : title,
          fork,
          variables,
          consent,
          size,
        };
        return startIn(conversation, (place) => lifecycle.open({ ...request, ...place }));
      },

      async 'history.brief'(name) {
        const conversation = await index.call('get', name);
        const { id, harness, host, messageCount } = conversation;
        const from = Math.max(OPENING_MESSAGES, messageCount - MAX_MESSAGES_PER_READ);
        return composeBrief({
          conversation,
          label: harnessNamed(harness).label,
          opening: await index.call('read', { id, harness, host, from: 0, count: OPENING_MESSAGES }),
          closing: await index.call('read', { id, harness, host, from, count: MAX_MESSAGES_PER_READ }),
          skipped: from - OPENING_MESSAGES,
        });
      },

      async 'history.handOff'({ id, harness, host, brief, ...launch }) {
        const target = catalog.profile(launch.profile).harness;
        // A plain terminal would run the brief as commands.
        const lack = whyUnavailable(target, 'prompt');
        if (lack) throw new ReinsError('invalid', `${target.label} cannot take a brief. ${lack}`);
        return startIn(await index.call('get', { id, harness, host }), (place) =>
          lifecycle.launch(parseInput(API['sessions.launch'].input, { ...launch, ...place, prompt: brief })),
        );
      },

      async 'usage.get'({ days, ...filters }) {
        const dates = lastDays(days);
        const rows = await index.call('usage', { since: Number(dates[0]), ...filtersOf(filters) });
        const names = new Map<string, string>();
        const nameOf = (place: Place) => {
          const address = formatAddress(place);
          const name = names.get(address) ?? projects.around(place)?.name ?? address;
          names.set(address, name);
          return name;
        };
        return {
          days: dates.map((date) => localTime(Number(date)).slice(0, 10)),
          rows: rows.map(({ host, cwd, ...row }) => ({
            ...row,
            project: cwd && nameOf({ host, path: cwd }),
          })),
        };
      },
    },
  };
}
