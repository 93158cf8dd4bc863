import { useHost } from '../host/host-store.ts';
import { WorktreeCard } from './worktree-card.tsx';
import './worktrees.css';

/** Worktrees that were given one prompt stand side by side. */
export function Worktrees() {
  const { projects, worktrees } = useHost();
  const groups = Map.groupBy(worktrees.toReversed(), ({ id, comparison, phase }) =>
    phase === 'removed' ? id : (comparison ?? id),
  );
  const sorted = [...groups].sort(
    ([, [a]], [, [b]]) => Number(a?.phase === 'removed') - Number(b?.phase === 'removed'),
  );
  return (
    <div className="screen-column worktrees">
      {worktrees.length === 0 && (
        <p className="note">There is none yet. Turn on “Worktree” when you launch a session.</p>
      )}
      {sorted.map(([id, group]) => (
        <section key={id}>
          <h3 className="truncate">
            {projects.find((project) => project.id === group[0]?.projectId)?.name}
            {group[0]?.task && <small> · {group[0].task}</small>}
          </h3>
          <div className="worktree-group">
            {group.toReversed().map((worktree) => (
              <WorktreeCard key={worktree.id} worktree={worktree} />
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
