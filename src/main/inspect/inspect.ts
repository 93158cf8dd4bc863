import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Timeline } from '../../shared/ledger-api.ts';
import type { Accounts } from '../credentials/accounts.ts';
import { redact, secretsIn } from '../credentials/redact.ts';
import type { HistoryReader } from '../history/index.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { isKind } from '../ledger/operation.ts';
import type { Machines } from '../machines/machines.ts';
import type { Session } from '../sessions/session.ts';
import { fromItem, fromMessages, fromOperation } from './entries.ts';

const MAX_ENTRIES = 2000;
const SHOWN_LENGTH = 4000;
/** Enough to hold the whole of a private key that begins in the part shown. */
const SEARCHED_LENGTH = 2 * SHOWN_LENGTH;

export interface InspectParts {
  accounts: Accounts;
  history: HistoryReader;
  inbox: Inbox;
  ledger: Ledger;
  machines: Machines;
}

async function secretValues({ record, machine }: Session, { accounts, machines }: InspectParts) {
  const { login } = machines.local;
  await login.settled();
  const key =
    record.account &&
    (await accounts.keyOf(record.harness, record.account, login.env).catch((error) => {
      throw new ReinsError(
        'refused',
        `The account's key cannot be read, to be redacted. ${messageOf(error)}`,
      );
    }));
  return [key ?? '', ...secretsIn(login.env), ...secretsIn(machine.login.env)];
}

/** A session's story, from the ledger, the inbox and its transcript. It changes nothing. */
export async function inspect(session: Session, parts: InspectParts): Promise<Timeline> {
  const { history, inbox, ledger } = parts;
  const conversation = await history.ofSession(session);
  const { id, title, harness, host, cwd, policy, state, nativeId } = session.view;
  const { messages, omitted } = conversation
    ? await history.replay({
        id: conversation.id,
        harness,
        host,
        count: MAX_ENTRIES,
        length: SEARCHED_LENGTH,
      })
    : { messages: [], omitted: 0 };

  const operations = ledger.of(id);
  const isAtRest = ['starting', 'idle', 'error', 'limited', 'exited'].includes(session.activity);
  const all = [
    ...operations.flatMap(fromOperation),
    ...fromMessages(messages, isAtRest ? null : session.record.launch.startedAt),
    ...inbox.allOf(id).flatMap(fromItem),
  ].sort((a, b) => a.at - b.at);
  const entries = all.slice(-MAX_ENTRIES);
  const left = omitted + all.length - entries.length;
  const gaps = [
    !conversation && 'It has no transcript that Reins can read, so turns and tool calls are missing.',
    conversation?.problem,
    state === 'disconnected' && `${host} is not connected, so the latest entries may be missing.`,
    left > 0 && `${left} earlier entries are left out.`,
  ].flatMap((gap) => gap || []);

  const texts = [title, ...entries.flatMap(({ text, note }) => [text, note ?? ''])];
  const [safeTitle = '', ...safe] = await redact(
    texts.map((text) => text.slice(0, SEARCHED_LENGTH)),
    {
      values: await secretValues(session, parts),
      tokenHashes: operations.filter(isKind('launch')).map(({ detail }) => detail.tokenHash),
    },
    SHOWN_LENGTH,
  );
  return {
    session: { id, title: safeTitle, harness, host, cwd, policy, state, nativeId },
    usage: conversation && {
      tokens: conversation.tokens,
      cost: conversation.cost,
      costIsPartial: conversation.costIsPartial,
    },
    gaps,
    entries: entries.map((entry, index) => ({
      ...entry,
      text: safe[2 * index] ?? '',
      note: safe[2 * index + 1] || null,
    })),
  };
}
