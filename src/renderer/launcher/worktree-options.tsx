import { FolderGit2 } from 'lucide-react';
import { nameFrom } from '../../shared/worktree-names.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { useHost } from '../host/host-store.ts';
import { useDraft } from './draft.ts';
import type { Launch } from './use-launch.ts';

export function WorktreeSwitch({ draft }: Launch) {
  return (
    <button
      type="button"
      className="picker"
      title="Work on a new branch, in a folder of its own"
      aria-pressed={draft.worktree !== undefined}
      onClick={() => useDraft.setState({ worktree: draft.worktree ? undefined : { name: '', rivals: [] } })}
    >
      <FolderGit2 aria-hidden />
      Worktree
    </button>
  );
}

export function WorktreeOptions({ draft, project, possibleRivals }: Launch) {
  const worktrees = useHost((host) => host.worktrees);
  const { worktree } = draft;
  if (!worktree) return null;
  const { name, rivals } = worktree;
  const change = (next: Partial<typeof worktree>) =>
    useDraft.setState({ worktree: { ...worktree, ...next } });
  const preparing = worktrees.filter(
    ({ projectId, busy }) => projectId === project.id && busy?.action === 'prepare',
  );
  return (
    <>
      <div className="launcher-worktree">
        <input
          className="input"
          aria-label="Branch"
          placeholder={nameFrom(draft.prompt, 'task')}
          value={name}
          onChange={({ target }) => change({ name: target.value })}
        />
        {possibleRivals.length > 0 && <span className="note">Compare with</span>}
        {possibleRivals.map((harness) => (
          <button
            key={harness.id}
            type="button"
            className="picker"
            aria-pressed={rivals.includes(harness.id)}
            onClick={() =>
              change({ rivals: [...new Set(rivals).symmetricDifference(new Set([harness.id]))] })
            }
          >
            <HarnessIcon harness={harness} />
            {harness.label}
          </button>
        ))}
      </div>
      {preparing.map(({ id, name, busy, output }) => (
        <p key={id} className="note truncate" role="status">
          <strong>{name}:</strong> {busy?.step}… {output.split('\n').at(-1)}
        </p>
      ))}
    </>
  );
}
