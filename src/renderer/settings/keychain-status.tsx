import { Check, KeyRound } from 'lucide-react';
import { useEffect, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { api } from '../host/connection.ts';

/** Why keys cannot be stored, null if they can, and undefined until that is known. */
export function useKeychainProblem(): string | null | undefined {
  const [problem, setProblem] = useState<string | null>();
  useEffect(() => {
    void api
      .call('keychain.check', {})
      .then((answer) => answer.problem, messageOf)
      .then(setProblem);
  }, []);
  return problem;
}

export function KeychainStatus() {
  const problem = useKeychainProblem();
  return (
    <div className="harness-status">
      <KeyRound aria-hidden />
      <strong>Keychain</strong>
      <span className="harness-verdict">
        {problem === undefined ? 'Checking…' : problem ? 'Not available' : 'Ready'}
        {problem === null && <Check aria-hidden />}
      </span>
      {problem && (
        <div className="harness-problem">
          <p>{problem}</p>
          <p>Start or unlock one, such as gnome-keyring, or let accounts read their key from a variable.</p>
        </div>
      )}
    </div>
  );
}
