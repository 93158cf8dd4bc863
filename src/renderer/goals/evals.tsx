import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import { totalsOf } from '../../shared/evals.ts';
import { GOAL_OUTCOMES } from '../../shared/goals.ts';
import type { EvalResult } from '../../shared/goals-api.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { useUnattended } from '../harnesses/unattended.tsx';
import { api } from '../host/connection.ts';
import { agreeing } from '../sessions/actions.ts';
import { GOAL_TONES } from '../sessions/autonomy-badges.tsx';
import { ErrorNote } from '../settings/fields.tsx';
import './goals.css';

interface Evaluation {
  suite?: File | undefined;
  profiles: string[];
  isRunning: boolean;
  results: EvalResult[];
  total?: number | undefined;
  error?: string | undefined;
}

/** It goes on while the screen is closed. */
const useEvaluation = create<Evaluation>(() => ({ profiles: [], isRunning: false, results: [] }));

api.on('evalResult', ({ result, total }) =>
  useEvaluation.setState(({ results }) => ({ total, results: [...results, result] })),
);

export function Evals() {
  const { suite, profiles, isRunning, results, total, error } = useEvaluation();
  const { choices, agents, pickers } = useUnattended();

  async function run(file: File) {
    useEvaluation.setState({ isRunning: true, results: [], total: undefined, error: undefined });
    await agreeing(async (consent) =>
      api.call('evals.run', { ...choices, suite: await file.text(), profiles, consent }),
    ).catch((failure) => useEvaluation.setState({ error: messageOf(failure) }));
    useEvaluation.setState({ isRunning: false });
  }

  return (
    <div className="screen-column evals">
      <div className="form">
        <p className="note">
          Each agent pursues each goal of a suite in a fresh worktree, and the suite’s commands run as you. A
          goal that has to wait for you ends there, so choose a policy that lets the agents work.
        </p>
        <label className="field field-wide">
          Suite{suite && `: ${suite.name}`}
          <input
            type="file"
            accept=".json,.jsonc"
            onChange={({ target }) => useEvaluation.setState({ suite: target.files?.[0] })}
          />
        </label>
        <div className="form-pickers">
          {agents.map((harness) => (
            <button
              key={harness.id}
              type="button"
              className="picker"
              aria-pressed={profiles.includes(harness.defaultProfile)}
              onClick={() =>
                useEvaluation.setState({
                  profiles: [...new Set(profiles).symmetricDifference(new Set([harness.defaultProfile]))],
                })
              }
            >
              <HarnessIcon harness={harness} />
              {harness.label}
            </button>
          ))}
        </div>
        <div className="form-pickers">
          {pickers}
          <span className="grow" />
          {isRunning ? (
            <button type="button" className="button" onClick={() => api.notify('evals.cancel', {})}>
              Stop{total && ` (${results.length} of ${total} done)`}
            </button>
          ) : (
            <button
              type="button"
              className="button"
              data-kind="primary"
              disabled={!suite || profiles.length === 0}
              onClick={() => suite && run(suite)}
            >
              Run
            </button>
          )}
        </div>
        <ErrorNote error={error} />
      </div>
      {results.length > 0 && <Results results={results} />}
    </div>
  );
}

function Figures({ turns, seconds, tokens }: Pick<EvalResult, 'turns' | 'seconds' | 'tokens'>) {
  return (
    <>
      <td>{turns}</td>
      <td>{seconds.toFixed(1)}</td>
      <td>{tokens?.toLocaleString('en') ?? 'unknown'}</td>
    </>
  );
}

function Results({ results }: { results: EvalResult[] }) {
  return (
    <table aria-label="Results">
      <thead>
        <tr>
          {['Goal', 'Agent', 'Outcome', 'Turns', 'Seconds', 'Tokens'].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {results.map((result) => (
          <tr key={`${result.goal} ${result.profile}`}>
            <td>{result.goal}</td>
            <td>{result.profile}</td>
            <td>
              <span className="badge" data-tone={GOAL_TONES[result.outcome]}>
                {GOAL_OUTCOMES[result.outcome]}
              </span>
              {result.outcome !== 'completed' && <p className="note">{result.note}</p>}
            </td>
            <Figures {...result} />
          </tr>
        ))}
      </tbody>
      <tfoot>
        {totalsOf(results).map((total) => (
          <tr key={total.profile}>
            <td>All</td>
            <td>{total.profile}</td>
            <td>
              {total.passed} of {total.goals} passed
            </td>
            <Figures {...total} />
          </tr>
        ))}
      </tfoot>
    </table>
  );
}
