import type { GOALS_API } from '../../shared/goals-api.ts';
import type { CallContext, Handlers } from '../api/connection.ts';
import type { SessionList } from '../sessions/session-list.ts';
import { type EvalParts, evaluate } from './evaluate.ts';

export function createGoalHandlers(
  sessions: SessionList,
  { summaryOf, ...parts }: Omit<EvalParts, 'summaryOf'> & { summaryOf: Handlers['history.ofSession'] },
): Pick<Handlers, keyof typeof GOALS_API> {
  const { goals } = parts;
  const cancels = new WeakMap<CallContext, AbortController>();
  return {
    'goals.start': ({ id, ...goal }) => goals.start(sessions.get(id), goal),
    'goals.cancel': ({ id }) => goals.cancel(sessions.get(id)),
    'goals.wait': ({ id, orWaiting }, { closed }) => goals.wait(sessions.get(id), orWaiting, closed),
    'evals.run'(input, context) {
      const cancel = cancels.get(context) ?? new AbortController();
      cancels.set(context, cancel);
      return evaluate(
        { ...parts, summaryOf: ({ id }) => summaryOf({ id }, context) },
        input,
        AbortSignal.any([context.closed, cancel.signal]),
        (result, total) => context.emit('evalResult', { result, total }),
      );
    },
    'evals.cancel'(_, context) {
      cancels.get(context)?.abort();
      cancels.delete(context);
    },
  };
}
