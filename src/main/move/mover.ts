import { join, relative } from 'node:path';
import type { ApiInput } from '../../shared/api.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Project } from '../../shared/model.ts';
import { nameFrom } from '../../shared/worktree-names.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { CheckpointParts, Checkpoints } from '../checkpoints/checkpoints.ts';
import type { TurnWatch } from '../checkpoints/turn-watch.ts';
import { exactConversation } from '../launch/choose-conversation.ts';
import { savedConversations } from '../launch/find-saved.ts';
import type { Machine } from '../machines/machine.ts';
import { isInside } from '../projects/folders.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Session } from '../sessions/session.ts';
import type { Supervisor } from '../sessions/supervisor.ts';
import type { Log } from '../system/log.ts';
import { newId } from '../system/tokens.ts';
import type { WorktreeLaunches } from '../worktrees/launches.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { movable, Shelf } from './conversation.ts';
import { commonGround, describeCheckout, packWork, sendCommits, unpackWork } from './work.ts';

interface Parts extends CheckpointParts {
  catalog: Catalog;
  checkpoints: Checkpoints;
  lifecycle: Lifecycle;
  log: Log;
  supervisor: Supervisor;
  turnWatch: TurnWatch;
  worktreeLaunches: WorktreeLaunches;
  worktrees: Worktrees;
}

const refuse = (why: string) => new ReinsError('refused', why);

/**
 * Moves a session to another machine. The source is stopped and then only read, and the destination gets only new
 * things. One write of the session's record decides which of the two it belongs to, so no crash can leave it with both.
 */
export class Mover {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async move({ id, project: name, consent, size }: ApiInput<'sessions.move'>): Promise<Session> {
    const { lifecycle, projects, sessions } = this.#parts;
    const session = sessions.get(id);
    const project = projects.get(name);
    const wasLive = session.isLive;
    const resume = () =>
      lifecycle.resume({ id: session.id, conversation: 'exact', variables: {}, consent, size });
    try {
      await session.inTurn(() => this.#transfer(session, project, consent));
    } catch (error) {
      if (!wasLive || session.isLive) throw error;
      const after = await resume().then(
        () => 'The session goes on where it was.',
        () => 'The session is where it was, and can be resumed.',
      );
      throw refuse(`${messageOf(error)} ${after}`);
    }
    return resume().catch((error) => {
      throw refuse(
        `The session has moved to "${project.name}", but has not been resumed there. ${messageOf(error)}`,
      );
    });
  }

  async #transfer(session: Session, project: Project, consent: string | undefined): Promise<void> {
    const { catalog, checkpoints, lifecycle, machines, supervisor, turnWatch, worktreeLaunches, worktrees } =
      this.#parts;
    const { harness, record } = session;
    if (!harness) throw refuse(`This release of Reins has no harness "${record.harness}".`);
    const transcript = movable(harness);
    if (project.host === session.machine.host)
      throw refuse(`"${project.name}" is on the machine that the session is on.`);
    const requireRest = () => {
      if (['working', 'needs-you'].includes(session.activity))
        throw refuse(`${session.label} is in a turn. Wait for it to end, or stop the session.`);
    };
    requireRest();
    const [from, to] = [await machines.reach(session.machine.host), await machines.reach(project.host)];
    const common = await commonGround(await describeCheckout(from, record.cwd), to, project.path);
    const here = await catalog.on(from.host).locate(harness);
    const there = await lifecycle.rehearse(session, harness, project.id, consent);
    const [source, destination] = [
      new Shelf(transcript, here, record.cwd),
      new Shelf(transcript, there, project.path),
    ];
    if (await source.isAlso(destination))
      throw refuse(
        `Both machines keep ${session.label}'s conversations in one folder, so there is nothing to move.`,
      );
    const conversationId = async () => {
      const found = await exactConversation(
        harness,
        record.conversation,
        savedConversations(harness, here, record.cwd),
      );
      if (found.kind === 'resume') return found.id;
      throw refuse(`"${session.view.title}" has had no turn, so there is nothing to move.`);
    };
    await conversationId();

    requireRest();
    await supervisor.stop(session, `${session.label} was stopped, to be moved.`);
    await supervisor.clearHost(session);
    await turnWatch.settled(session);
    const id = await conversationId();
    const checkout = await describeCheckout(from, record.cwd);
    const work = await packWork(checkout, common);
    const files = await source.read(id);

    await sendCommits(work, to, project.path);
    const name = checkout.branch || nameFrom(session.view.title, 'moved');
    const worktree = await worktreeLaunches.makeAt(project, name, checkout.head, session.view.title);
    await unpackWork(work, to, worktree.root);
    await worktrees.setUp(worktree);
    const same = await to.resolve(join(worktree.root, relative(checkout.top, record.cwd)));
    const cwd = same && isInside(worktree.path, same.path) ? same.path : worktree.path;
    const aside = (machine: Machine) => join(this.#parts.stateFolder(machine), 'moved', `${id}-${newId()}`);
    await destination.setAside(id, aside(to));
    await destination.write(files, cwd);

    const program = { file: there.file, stamp: there.stamp, version: there.version };
    session.relocate(to, {
      projectId: project.id,
      cwd,
      launch: { ...record.launch, remote: null, branch: null, program },
    });
    checkpoints.spans.forgetReviews(session.id);
    await source
      .setAside(id, aside(from))
      .catch((error) => this.#parts.log(`Putting away the transcript ${id}`, error));
  }
}
