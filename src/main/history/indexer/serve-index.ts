import type { HarnessRegistration } from '@reins/harness-sdk';
import { messageOf } from '../../../shared/errors.ts';
import type { HistoryProblems } from '../../../shared/history-api.ts';
import { answerCall, type RpcCall, type RpcMessage } from '../../../shared/rpc.ts';
import type { IndexMethods, Roots } from '../protocol.ts';
import { deleteIndex, IndexDatabase, isIndexDamage } from './database.ts';
import { find, readMessages, summarize, usageSince } from './queries.ts';
import { Refresh } from './refresh.ts';
import { replay } from './replay.ts';
import { search } from './search.ts';

type Answers = {
  [Name in keyof IndexMethods]: (
    params: IndexMethods[Name]['params'],
  ) => IndexMethods[Name]['result'] | Promise<IndexMethods[Name]['result']>;
};

/** Answers the parent process until it lets go. */
export function serveIndex(path: string, roster: readonly HarnessRegistration[], release: string): void {
  const fail = (error: unknown) => {
    if (isIndexDamage(error)) deleteIndex(path);
    process.stderr.write(messageOf(error), () => process.exit(1));
  };
  // After any fault, what is uncommitted may be half a conversation. Ending the process drops it.
  process.on('uncaughtException', fail);
  const db = new IndexDatabase(path, release);
  const send = (message: RpcMessage) => process.connected && process.send?.(message);

  let running: Promise<unknown> = Promise.resolve();
  const waiting = new Map<string | null, { roots: Roots; done: Promise<HistoryProblems> }>();

  /** A pass that has begun may have missed the caller's change, so callers share the machine's next one. */
  function refresh({ host, roots }: IndexMethods['refresh']['params']): Promise<HistoryProblems> {
    let next = waiting.get(host);
    if (!next) {
      const wanted: Roots = {};
      const done = running.then(() => {
        waiting.delete(host);
        return new Refresh(db, host, (data) => send({ event: 'progress', data })).run(roster, wanted);
      });
      next = { roots: wanted, done };
      waiting.set(host, next);
      running = done;
    }
    Object.assign(next.roots, roots);
    return next.done;
  }

  const answers: Answers = {
    refresh,
    search: (request) => search(db, request),
    get: (name) => summarize(db, name),
    read: (request) => readMessages(db, request),
    replay(request) {
      const row = find(db, request);
      const adapter = roster.find(({ id }) => id === row.harness)?.transcript?.history;
      return adapter ? replay(adapter, row, request) : { messages: [], omitted: 0 };
    },
    usage: (request) => usageSince(db, request),
  };
  process.on('message', ({ id, method, params }: RpcCall) => {
    const answer = () => answers[method as keyof Answers](params as never);
    void answerCall(
      id,
      answer,
      (reply) => ('error' in reply && reply.error.code === 'internal') || send(reply),
      fail,
    );
  });
  process.on('disconnect', () => {
    db.close();
    process.exit(0);
  });
}
