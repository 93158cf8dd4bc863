import { useCallback, useState } from 'react';
import { FILES_ONLY, nameOfStep, REWIND_VERBS } from '../../shared/changes.ts';
import type { Step } from '../../shared/changes-api.ts';
import { counted } from '../../shared/counted.ts';
import { ago } from '../../shared/elapsed.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { Session } from '../../shared/model.ts';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { useLive } from '../host/use-live.ts';
import { ErrorNote } from '../settings/fields.tsx';
import { useAction } from '../settings/use-action.ts';
import { closeDialog } from '../ui/overlays.ts';
import { showNote } from '../ui/toasts.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import './rewind.css';

const ROW_HEIGHT = 28;

export function Rewind({ session: { id } }: { session: Session }) {
  const { value: steps, error } = useLive(
    'changes',
    useCallback(() => api.call('changes.steps', { id }), [id]),
  );
  const [chosen, choose] = useState<string>();
  const step = steps?.find((each) => each.id === chosen) ?? steps?.at(-1);
  if (!step)
    return <p className="note rewind-empty">{error ?? (steps && 'The session has had no turn yet.')}</p>;
  return (
    <div className="rewind">
      <nav aria-label="Turns">
        {steps?.toReversed().map((each) => (
          <button key={each.id} type="button" aria-current={each === step} onClick={() => choose(each.id)}>
            <span>
              <strong>{nameOfStep(each)}</strong>{' '}
              <small>{each.state === 'done' ? ago(each.at) : each.state}</small>
            </span>
            <small className="truncate">{visibleText(each.words)}</small>
          </button>
        ))}
      </nav>
      <Preview key={step.id} id={id} step={step} />
    </div>
  );
}

function Preview({ id, step }: { id: string; step: Step }) {
  const turn = step.kind === 'turn' ? step.turn : null;
  const [tries, setTries] = useState(0);
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const { value, error } = useAnswer(
    useCallback(async () => {
      const target = turn === null ? { undo: step.id } : { turn };
      return { target, plan: await api.call('rewind.plan', { id, target }) };
    }, [id, turn, step.id]),
    `${tries} ${step.state}`,
  );
  const files = value?.plan.files ?? [];
  const count = files.filter(({ key, held }) => !held || chosen.has(key)).length;
  const apply = useAction(async () => {
    if (!value) return;
    const request = { id, target: value.target, seen: value.plan.digest, chosen: [...chosen] };
    const changed = await api.call('rewind.apply', request).catch((failure) => {
      setChosen(new Set());
      setTries(tries + 1);
      throw failure;
    });
    closeDialog();
    showNote(`Changed ${counted(changed, 'file')}. Rewind can undo this.`);
  });

  return (
    <form onSubmit={apply.run}>
      <h3>
        {turn === null ? `Undo: ${nameOfStep(step)}` : `Put files back as they were before turn ${turn}`}
      </h3>
      <p className="note">{FILES_ONLY}</p>
      {value?.plan.notes.map((note) => (
        <p key={note} className="note" data-tone="warning">
          {visibleText(note)}
        </p>
      ))}
      <ErrorNote error={error ?? apply.error} />
      {value && files.length === 0 && <p className="note">No file would change.</p>}
      <VirtualList className="rewind-files" rows={files} rowHeight={ROW_HEIGHT}>
        {({ key, path, action, held, blocked }) => (
          <label data-held={held !== null || undefined}>
            <input
              type="checkbox"
              checked={!held || chosen.has(key)}
              disabled={!held || blocked}
              onChange={() => setChosen(chosen.symmetricDifference(new Set([key])))}
            />
            <small>{held && !chosen.has(key) ? 'Leave alone' : REWIND_VERBS[action]}</small>
            <span>
              {visibleText(path)}
              {held && <small>{held}</small>}
            </span>
          </label>
        )}
      </VirtualList>
      <footer>
        <button type="button" className="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className="button" data-kind="primary" disabled={apply.busy || count === 0}>
          {turn === null ? 'Undo' : 'Rewind'} {counted(count, 'file')}
        </button>
      </footer>
    </form>
  );
}
