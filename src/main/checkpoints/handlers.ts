import type { CHANGES_API, Range } from '../../shared/changes-api.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed } from '../api/state-feed.ts';
import type { Projects } from '../projects/projects.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Checkpoints } from './checkpoints.ts';
import { Reviewing } from './review.ts';
import { Rewinds } from './rewind.ts';
import { rangeOf } from './scopes.ts';
import { stepOf } from './spans.ts';
import type { TurnWatch } from './turn-watch.ts';
import { pathOf } from './versions.ts';

const MAX_IGNORED_SHOWN = 100;

interface Parts {
  checkpoints: Checkpoints;
  feed: StateFeed;
  projects: Projects;
  sessions: SessionList;
  turnWatch: TurnWatch;
}

export function serveChanges(
  parts: Parts,
): Pick<Handlers, Exclude<keyof typeof CHANGES_API, 'sessions.move'>> {
  const { checkpoints, feed, sessions, turnWatch } = parts;
  const rewinds = new Rewinds(checkpoints);
  checkpoints.spans.changed.on((id) => feed.broadcast('changesChanged', { id }));

  async function settled(id: string) {
    const session = sessions.get(id);
    await turnWatch.settled(session);
    return session;
  }

  async function reviewing({ id, from, to }: Range & { id: string }) {
    const session = sessions.get(id);
    return new Reviewing(checkpoints, session, await checkpoints.reach(session), { from, to });
  }

  return {
    'changes.steps': async ({ id }) => checkpoints.spansOf(await settled(id)).map(stepOf),
    async 'changes.list'(input) {
      const session = await settled(input.id);
      const range = await rangeOf(parts, session, input);
      const [to] = await (await checkpoints.folderOf(session)).vault.open([range.to]);
      const files = await (await reviewing({ ...input, ...range })).files();
      return { ...range, files, leftOut: to.notes.leftOut.map(pathOf) };
    },
    async 'changes.patch'(input) {
      const session = await settled(input.id);
      const { from, to } = await rangeOf(parts, session, input);
      const { vault } = await checkpoints.folderOf(session);
      const patch = await vault.git(['-c', 'core.quotePath=false', 'diff-tree', '-p', '-M', from, to]);
      return patch.toString('base64');
    },
    'changes.read': async (input) => (await reviewing(input)).read(input.key),
    async 'changes.ignored'({ id }) {
      const keys = await (await checkpoints.reach(sessions.get(id))).ignored();
      return { total: keys.length, items: keys.slice(0, MAX_IGNORED_SHOWN).map(pathOf) };
    },
    async 'changes.keep'({ keys, hunk, ...shown }) {
      const review = await reviewing(shown);
      await (hunk === undefined ? review.keep(keys) : review.keepHunk(keys[0] ?? '', hunk));
    },
    'changes.revert': async (input) => (await reviewing(input)).revert(input.key, input.hunk),
    'changes.save': async (input) => (await reviewing(input)).save(input.key, input.text),
    'rewind.plan': async ({ id, target }) => rewinds.plan(await settled(id), target),
    'rewind.apply': async ({ id, target, seen, chosen }) =>
      rewinds.apply(await settled(id), target, seen, chosen),
  };
}
