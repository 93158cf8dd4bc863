import { homedir } from 'node:os';
import { join } from 'node:path';
import { type HarnessRegistration, whyUnavailable } from '@reins/harness-sdk';
import { API } from '../../shared/api.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { ConversationDetails, HISTORY_API, PastConversation } from '../../shared/history-api.ts';
import { MAX_MESSAGES_PER_READ } from '../../shared/history-limits.ts';
import { localTime } from '../../shared/usage.ts';
import { parseInput } from '../../shared/validation.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed, StateSources } from '../api/state-feed.ts';
import { locateCliFolder } from '../launch/plan.ts';
import { isInside } from '../projects/folders.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import { isIn } from '../status/conversation.ts';
import type { DataFolder } from '../system/data-folder.ts';
import type { Log } from '../system/log.ts';
import { composeBrief } from './brief.ts';
import { IndexProcess } from './index-process.ts';
import { whyOpenElsewhere } from './open-elsewhere.ts';
import type { ConversationName, Filters } from './protocol.ts';

/** Enough to get past any greeting to the first prompt. */
const OPENING_MESSAGES = 10;

export interface HistoryParts extends StateSources {
  data: DataFolder;
  feed: StateFeed;
  lifecycle: Lifecycle;
  log: Log;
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
  login,
  projects,
  sessions,
}: HistoryParts): {
  handlers: Pick<Handlers, keyof typeof HISTORY_API>;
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

  async function rootOf({ transcript }: HarnessRegistration): Promise<string> {
    await login.settled();
    return transcript ? locateCliFolder(transcript.root, login.env, homedir()) : '';
  }

  async function refresh(harnesses: readonly HarnessRegistration[]) {
    const roots = await Promise.all(harnesses.map(async (harness) => [harness.id, await rootOf(harness)]));
    return index.call('refresh', Object.fromEntries(roots));
  }

  function filtersOf({
    project,
    harness,
  }: {
    project?: string | undefined;
    harness?: string | undefined;
  }): Filters {
    return { harness: harness && harnessNamed(harness).id, folder: project && projects.get(project).path };
  }

  /** A running session comes before an ended one. */
  function sessionIn({ harness, id }: PastConversation): Session | undefined {
    const holders = sessions
      .all()
      .filter(({ record }) => record.harness === harness && isIn(record.conversation, id));
    return holders.find((session) => session.isLive) ?? holders.at(-1);
  }

  async function details({ id, harness: named }: ConversationName): Promise<ConversationDetails> {
    const conversation = await index.call('get', { id, harness: named });
    const harness = harnessNamed(conversation.harness);
    const session = sessionIn(conversation);
    // A CLI that was started by hand in one of our shells is as unknown as one in another terminal.
    const ours = sessions.live().flatMap(({ view }) => (view.harness === harness.id ? view.pid : []));
    const openElsewhere = session?.isLive
      ? null
      : await whyOpenElsewhere(harness, await rootOf(harness), conversation, ours);
    return { ...conversation, sessionId: session?.id ?? null, openElsewhere };
  }

  /** Starts a session in a conversation's folder. A project that was added for it goes again if that fails. */
  async function startIn(
    { cwd }: PastConversation,
    start: (place: { project: string; cwd: string }) => Promise<Session>,
  ) {
    if (cwd === null)
      throw new ReinsError('refused', 'The transcript does not say which folder it belongs to.');
    const existing = await projects.holding(cwd);
    const project = existing ?? (await projects.add(cwd));
    try {
      return (await start({ project: project.id, cwd })).view;
    } catch (error) {
      if (!existing && !sessions.all().some(({ record }) => record.projectId === project.id))
        await projects.remove(project);
      throw error;
    }
  }

  return {
    close: () => index.stop(),
    handlers: {
      'history.refresh': () => refresh(readable),
      'history.search': ({ text, limit, offset, ...filters }) =>
        index.call('search', { text, limit, offset, ...filtersOf(filters) }),
      'history.get': details,
      'history.read': (request) => index.call('read', request),

      async 'history.ofSession'({ id }) {
        const { harness, view } = sessions.get(id);
        if (!harness?.transcript?.history || view.nativeId === null) return null;
        await refresh([harness]);
        return index.call('get', { id: view.nativeId, harness: harness.id }).catch((error) => {
          if (error instanceof ReinsError && error.code === 'not-found') return null;
          throw error;
        });
      },

      async 'history.open'({ fork, variables, consent, size, ...name }) {
        const conversation = await details(name);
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
        const { id, harness, messageCount } = conversation;
        const from = Math.max(OPENING_MESSAGES, messageCount - MAX_MESSAGES_PER_READ);
        return composeBrief({
          conversation,
          label: harnessNamed(harness).label,
          opening: await index.call('read', { id, harness, from: 0, count: OPENING_MESSAGES }),
          closing: await index.call('read', { id, harness, from, count: MAX_MESSAGES_PER_READ }),
          skipped: from - OPENING_MESSAGES,
        });
      },

      async 'history.handOff'({ id, harness, brief, ...launch }) {
        const target = catalog.profile(launch.profile).harness;
        // A plain terminal would run the brief as commands.
        const lack = whyUnavailable(target, 'prompt');
        if (lack) throw new ReinsError('invalid', `${target.label} cannot take a brief. ${lack}`);
        return startIn(await index.call('get', { id, harness }), (place) =>
          lifecycle.launch(parseInput(API['sessions.launch'].input, { ...launch, ...place, prompt: brief })),
        );
      },

      async 'usage.get'({ days, ...filters }) {
        const dates = lastDays(days);
        const rows = await index.call('usage', { since: Number(dates[0]), ...filtersOf(filters) });
        const innermostFirst = projects.all().sort((a, b) => b.path.length - a.path.length);
        const projectOf = (cwd: string) =>
          innermostFirst.find(({ path }) => isInside(path, cwd))?.name ?? cwd;
        const names = new Map(
          [...new Set(rows.map(({ cwd }) => cwd))].map((cwd) => [cwd, cwd && projectOf(cwd)]),
        );
        return {
          days: dates.map((date) => localTime(Number(date)).slice(0, 10)),
          rows: rows.map(({ cwd, ...row }) => ({ ...row, project: names.get(cwd) ?? null })),
        };
      },
    },
  };
}
