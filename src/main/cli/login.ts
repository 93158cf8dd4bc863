import { ReinsError } from '../../shared/errors.ts';
import type { LoginQuestion } from '../../shared/remote-api.ts';
import { type Api, withHost } from './host.ts';
import { remark } from './output.ts';
import { askLine } from './questions.ts';

/** Null if the user says no, or leaves the question. */
async function ask(host: string, { kind, text }: LoginQuestion, over: AbortSignal): Promise<string | null> {
  const isSecret = kind === 'secret';
  const typed = await askLine(`${host}: ${text} `, isSecret, over).catch(() => null);
  if (isSecret || typed === null) return typed;
  return /^\s*y(es)?\s*$/i.test(typed) ? 'yes' : null;
}

/** As `withHost`, for a command that may have to log in to a host. What `ssh` asks is asked at the terminal. */
export function withLogin<Result>(use: (api: Api) => Promise<Result>): Promise<Result> {
  return withHost(async (api) => {
    const canAnswer = process.stdin.isTTY === true;
    const asking = new Map<string, AbortController>();
    const unanswerable = Promise.withResolvers<never>();

    api.on('loginQuestion', async ({ host, question, hasAudience }) => {
      asking.get(host)?.abort();
      if (!question) return;
      const answer = (text: string | null) =>
        api.notify('hosts.answer', { host, question: question.id, answer: text });
      if (question.kind === 'notice') return remark(`${host}: ${question.text}`);
      if (canAnswer) {
        const over = new AbortController();
        asking.set(host, over);
        const typed = await ask(host, question, over.signal);
        if (!over.signal.aborted) answer(typed);
      } else if (hasAudience) {
        remark(`${host} has a question. Answer it in the app.`);
      } else {
        answer(null);
        const fix = `Run "reins remote connect ${host}" in a terminal, or connect in the app.`;
        unanswerable.reject(new ReinsError('refused', `${host} asks: ${question.text}\n${fix}`));
      }
    });
    api.notify('hosts.watchQuestions', { canAnswer });
    try {
      return await Promise.race([use(api), unanswerable.promise]);
    } finally {
      for (const over of asking.values()) over.abort();
    }
  });
}
