import { useEffect, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';

interface Answer<Value> {
  value?: Value;
  error?: string;
}

/** Asks again whenever `ask` changes. The last answer stays until the next is in, and a late one is dropped. */
export function useAnswer<Value>(ask: () => Promise<Value>, revision?: unknown): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let current = true;
    ask().then(
      (value) => current && setAnswer({ value }),
      (error) => current && setAnswer({ error: messageOf(error) }),
    );
    return () => {
      current = false;
    };
  }, [ask, revision]);
  return answer;
}
