import { GitBranch } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { counted } from '../../shared/counted.ts';
import { messageOf } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Session } from '../../shared/model.ts';
import type { Worktree } from '../../shared/worktree-api.ts';
import { hasLooseWork, standingOf, worktreeAround } from '../../shared/worktree-words.ts';
import { LineCounts } from '../changes/line-counts.tsx';
import { reviewAgainstBase } from '../changes/scope.ts';
import { moment } from '../details/fact.tsx';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { startFromDialog } from '../history/actions.ts';
import { api } from '../host/connection.ts';
import { harnessOf, useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { ErrorNote } from '../settings/fields.tsx';
import { finish, purge, remove } from './actions.ts';

const MAX_FILES_SHOWN = 8;

type Button = (label: string, action: () => Promise<unknown>, kind?: string) => ReactNode;

export function WorktreeCard({ worktree }: { worktree: Worktree }) {
  const { id, name, base, phase, busy, problem, output, notes, waiting, pullRequest, undoUntil } = worktree;
  const session = useHost((host) =>
    [...host.sessions.values()].findLast((each) => worktreeAround([worktree], each)),
  );
  const [failure, setFailure] = useState<string>();
  const button: Button = (label, action, kind) => (
    <button
      key={label}
      type="button"
      className="button"
      data-kind={kind}
      onClick={() => {
        setFailure(undefined);
        action().catch((error) => setFailure(messageOf(error)));
      }}
    >
      {label}
    </button>
  );

  return (
    <article className="card worktree" aria-label={name}>
      <div className="worktree-title">
        <GitBranch aria-hidden />
        <strong className="truncate">{name}</strong>
        <small className="truncate grow">{base && `from ${base}`}</small>
        <span className="badge" data-tone={problem ? 'danger' : undefined}>
          <span className="truncate">{standingOf(worktree)}</span>
        </span>
      </div>
      <div className="worktree-body">
        {phase === 'ready' && session && <Result session={session} isBusy={busy !== null} />}
        {undoUntil !== null && <p className="note">It can be restored until {moment(undoUntil)}.</p>}
        {[
          ...notes,
          ...waiting.map(({ agent, prompt }) => `Waiting to start ${agent}: ${prompt ?? 'no prompt'}`),
        ].map((note) => (
          <p key={note} className="note">
            {note}
          </p>
        ))}
        {output && <pre>{output}</pre>}
        {pullRequest && <p className="note">Pull request: {pullRequest}</p>}
        <ErrorNote error={problem ?? failure} />
        <div className="worktree-buttons">
          {busy ? (
            ['prepare', 'remove'].includes(busy.action) &&
            button('Cancel', () => api.call('worktrees.cancel', { id }))
          ) : phase === 'removed' ? (
            [
              button('Restore', () => api.call('worktrees.restore', { id })),
              button('Delete for good', () => purge(worktree)),
            ]
          ) : (
            <>
              {phase === 'ready' && <Finish worktree={worktree} revision={session?.since} button={button} />}
              {phase === 'incomplete' && button('Set up again', () => api.call('worktrees.setUp', { id }))}
              {waiting.map(({ key, agent }) =>
                button(`Start ${agent}`, () =>
                  startFromDialog((options) => api.call('worktrees.start', { id, key, ...options })),
                ),
              )}
              {button('Remove', () => remove(worktree, false))}
              {problem &&
                phase === 'ready' &&
                button('Remove without teardown', () => remove(worktree, true), 'quiet')}
            </>
          )}
        </div>
      </div>
    </article>
  );
}

/** What its latest session has come up with. */
function Result({ session, isBusy }: { session: Session; isBusy: boolean }) {
  const { id, state, since, title } = session;
  const harness = useHost((host) => harnessOf(host, session));
  const { value: list, error } = useAnswer(
    useCallback(() => api.call('changes.list', { id, scope: 'base' }), [id]),
    `${since} ${isBusy}`,
  );
  const { value: answer } = useAnswer(
    useCallback(() => api.call('sessions.answer', { id }), [id]),
    since,
  );
  const files = list?.files ?? [];
  return (
    <>
      <div className="worktree-title">
        <StateIcon state={state} />
        <HarnessIcon harness={harness} />
        <span className="truncate grow" title={title}>
          {harness?.label}
          {list && <small> · {counted(files.length, 'file')} changed</small>}
        </span>
        <button type="button" className="button" onClick={() => reviewAgainstBase(id)}>
          Review
        </button>
      </div>
      {answer && answer.source !== 'screen' && <blockquote>{visibleText(answer.text)}</blockquote>}
      <ul>
        {files.slice(0, MAX_FILES_SHOWN).map(({ key, path, lines }) => (
          <li key={key} className="worktree-title">
            <span className="truncate grow">{visibleText(path)}</span>
            <LineCounts lines={lines} />
          </li>
        ))}
      </ul>
      {error && <p className="note">{error}</p>}
    </>
  );
}

function Finish({ worktree, revision, button }: { worktree: Worktree; revision: unknown; button: Button }) {
  const { id, base, task } = worktree;
  const [message, setMessage] = useState(task ?? '');
  const { value: inventory } = useAnswer(
    useCallback(() => api.call('worktrees.inspect', { id }), [id]),
    revision,
  );
  if (!inventory) return null;
  const isLoose = hasLooseWork(inventory);
  if (!isLoose && inventory.unmerged === 0) return null;
  return (
    <>
      {isLoose && (
        <input
          className="input"
          aria-label="Commit message"
          placeholder="Commit message"
          value={message}
          onChange={({ target }) => setMessage(target.value)}
        />
      )}
      {base &&
        button(isLoose ? 'Commit and merge' : 'Merge', () => finish(worktree, 'merge', message), 'primary')}
      {inventory.hasGh && button('Pull request', () => finish(worktree, 'pull-request', message))}
    </>
  );
}
