import { useCallback, useEffect, useMemo, useReducer, useRef, useState } from 'react';
import { CHANGE_SCOPES, type ChangeScope, nameOfStep } from '../../shared/changes.ts';
import { counted } from '../../shared/counted.ts';
import type { Session } from '../../shared/model.ts';
import { CommandButton } from '../commands/command-button.tsx';
import { api } from '../host/connection.ts';
import { isAgent, useHost } from '../host/host-store.ts';
import { useLive } from '../host/use-live.ts';
import { type PanelProps, SidePanel } from '../layout/side-panel.tsx';
import { ErrorNote } from '../settings/fields.tsx';
import { Select } from '../ui/select.tsx';
import { showError } from '../ui/toasts.tsx';
import { useDrafts } from './drafts.ts';
import { FileTree } from './file-tree.tsx';
import { Editor, FileView } from './file-view.tsx';
import { Comments, LeftOut } from './footer.tsx';
import { useScopes } from './scope.ts';
import './changes.css';

const LOOK_EVERY_MS = 3000;
const FIRST_DRAW_MS = 100;
const SCOPE_LABELS: Record<ChangeScope, string> = {
  turn: 'This turn',
  reviewed: 'Since I last reviewed',
  session: 'The whole session',
  base: 'Against the base branch',
};

export function Changes() {
  return <SidePanel id="changes" title="Changes" content={OfSession} />;
}

function OfSession({ session, close }: PanelProps) {
  const { id } = session;
  const hasTurns = useHost((host) => isAgent(host, session));
  const scope = useScopes((scopes) => scopes[id]) ?? (hasTurns ? 'turn' : 'base');
  const { value: steps = [] } = useLive(
    'changes',
    useCallback(() => api.call('changes.steps', { id }), [id]),
  );
  const turns = steps.filter(({ kind }) => kind === 'turn').reverse();
  return (
    <>
      <header>
        <h2>Changes</h2>
        <Select
          label="Compare"
          value={scope}
          choices={[
            ...CHANGE_SCOPES.map((value) => ({
              value,
              label: SCOPE_LABELS[value],
              disabled: !hasTurns && value !== 'base',
            })),
            ...turns.slice(1).map((step) => ({
              value: `${step.turn ?? 0}` as const,
              label: nameOfStep(step),
              note: step.words,
            })),
          ]}
          onChange={(next) => useScopes.setState({ [id]: next })}
        />
        <span className="grow" />
        {hasTurns && <CommandButton id="rewind" target={{ session }} />}
        {close}
      </header>
      <Listing key={scope} session={session} scope={scope} />
      {hasTurns && <Comments id={id} />}
    </>
  );
}

/** Nothing watches the folder, so it is read again whenever it has probably changed. */
function useLookAgain(isWorking: boolean) {
  const [looks, lookAgain] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = isWorking ? setInterval(lookAgain, LOOK_EVERY_MS) : undefined;
    addEventListener('focus', lookAgain);
    return () => {
      clearInterval(timer);
      removeEventListener('focus', lookAgain);
    };
  }, [isWorking]);
  return { looks, lookAgain };
}

function Listing({
  session: { id, state, projectId },
  scope: chosenScope,
}: {
  session: Session;
  scope: string;
}) {
  const scope = CHANGE_SCOPES.find((each) => each === chosenScope);
  const turn = scope ? undefined : Number(chosenScope);
  const { looks, lookAgain } = useLookAgain(state === 'working' && !turn);
  const hasListed = useRef(false);
  const { value: list, error } = useLive(
    'changes',
    useCallback(async () => {
      // The first list comes from the latest checkpoint, and a look at the folder follows it.
      const quick = !hasListed.current && scope !== undefined && scope !== 'base';
      hasListed.current = true;
      const answer = await api.call('changes.list', { id, scope: scope ?? 'turn', turn, quick });
      if (quick) setTimeout(lookAgain, FIRST_DRAW_MS);
      return answer;
    }, [id, scope, turn, lookAgain]),
    { revision: looks, project: projectId },
  );
  const edit = useDrafts(({ edits }) => edits[id]);
  const [showsKept, setShowsKept] = useState(false);
  const [chosen, choose] = useState('');
  const files = useMemo(
    () => list?.files.filter(({ kept }) => !kept || showsKept || turn) ?? [],
    [list, showsKept, turn],
  );
  if (!list)
    return edit ? (
      <Editor id={id} edit={edit} />
    ) : error ? (
      <ErrorNote error={error} />
    ) : (
      <p className="note">Reading the folder…</p>
    );

  const { from, to, note } = list;
  // Once the chosen file is decided, the next takes its place.
  const file = files.find(({ key }) => key === chosen) ?? files.find(({ key }) => key > chosen) ?? files[0];
  const open = list.files.flatMap(({ key, kept }) => (kept ? [] : key));
  const kept = list.files.length - open.length;
  return (
    <>
      <div className="changes-summary">
        <span className="grow">
          {files.length > 0 ? counted(files.length, 'file') : kept > 0 ? 'All reviewed' : 'No changes'}
          {note && <span className="note"> · {note}</span>}
        </span>
        {kept > 0 && !turn && (
          <button type="button" className="button" data-kind="quiet" onClick={() => setShowsKept(!showsKept)}>
            {showsKept ? 'Hide' : 'Show'} {kept} kept
          </button>
        )}
        {open.length > 1 && !turn && (
          <button
            type="button"
            className="button"
            data-kind="quiet"
            onClick={() => api.call('changes.keep', { id, from, to, keys: open }).catch(showError)}
          >
            Keep all
          </button>
        )}
      </div>
      {!edit && file && <FileTree files={files} chosen={file.key} onChoose={choose} />}
      {edit ? (
        <Editor id={id} edit={edit} />
      ) : file ? (
        <FileView
          key={file.key}
          {...{ id, from, to, file }}
          isPast={turn !== undefined}
          onStale={lookAgain}
        />
      ) : (
        <div className="grow" />
      )}
      <LeftOut id={id} files={list.leftOut} />
    </>
  );
}
