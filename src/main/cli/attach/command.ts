import type { Command } from 'commander';
import { isDisconnection, ReinsError } from '../../../shared/errors.ts';
import { SESSION_ENV } from '../../system/session-env.ts';
import { type Api, withHost } from '../host.ts';
import { remark } from '../output.ts';
import { Attachment } from './attachment.ts';
import { DETACH_KEY } from './outer-keys.ts';

const FIRST_VIEW = 0;
const SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

export function addAttachCommand(program: Command): void {
  program
    .command('attach')
    .description(`use a session in this terminal; ${DETACH_KEY} detaches`)
    .argument('<id>', "a session's id, or a unique start of it")
    .action(async (typedId: string) => {
      if (!process.stdin.isTTY || !process.stdout.isTTY) {
        throw new ReinsError(
          'invalid',
          'attach needs a terminal for its input and output. In a script, use "reins send" and "reins read"; over SSH, "ssh -t".',
        );
      }
      remark(await withHost(async (api) => attach(api, await liveSession(api, typedId))));
    });
}

/** Gives the whole id, with the first view attached. */
async function liveSession(api: Api, typedId: string): Promise<string> {
  await api.call('terminal.attach', { id: typedId, view: FIRST_VIEW, scrollback: false });
  const { sessions } = await api.call('state.get', {});
  const { id = typedId, end } = sessions.find(({ id }) => id.startsWith(typedId)) ?? {};
  if (id === process.env[SESSION_ENV.session])
    throw new ReinsError('invalid', `This terminal is session ${id}. Attach to it from another one.`);
  if (end) throw new ReinsError('refused', `Session ${id} has ended. "reins resume ${id}" starts it again.`);
  return id;
}

/** Gives the words to part with. */
async function attach(api: Api, id: string): Promise<string> {
  const goesOn = `"reins attach ${id}" returns to the session.`;
  let attachment: Attachment | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const fail = (cause: string) => reject(new ReinsError('refused', `${cause} ${goesOn}`));
      for (const signal of SIGNALS) process.once(signal, () => fail(`Detached by ${signal}.`));
      attachment = new Attachment(api, id, FIRST_VIEW, () => resolve(`Detached. ${goesOn}`));
      api.call('sessions.wait', { id, states: ['exited'] }).then(
        ({ end }) => resolve(`The session has ended. ${end?.message}`),
        (error) => (isDisconnection(error) ? fail(error.message) : reject(error)),
      );
    });
  } finally {
    attachment?.close();
  }
}
