import { readFileSync } from 'node:fs';
import { POLICIES } from '@reins/harness-sdk';
import { type Command, Option } from 'commander';
import { asksConsent, messageOf, ReinsError, withAgreement } from '../../shared/errors.ts';
import { visibleText } from '../../shared/inbox.ts';
import type { SandboxKind } from '../../shared/model.ts';

/* What every command that starts an agent has. */

const NEXT_STEPS: Partial<Record<ReinsError['code'], string>> = {
  'needs-consent': 'To accept that, once for all launches, add --yes.',
  drifted: 'Nothing was started. To resume all the same, add --yes.',
  'set-up-failed':
    'The launch waits: "reins worktree setup" tries again, and "reins worktree start" launches it.',
  'cannot-resume': '"reins resume --fresh" starts a new conversation in this session.',
  'conversation-unclear': 'Choose with "reins resume" and --last-known, --pick or --fresh.',
};

export const policyOption = new Option('--policy <policy>', 'how much the agent may do unasked').choices(
  POLICIES,
);
export const yesOption = new Option(
  '--yes',
  "accept that the CLI's nearest mode grants more than the policy",
);

export interface SandboxOptions {
  sandbox?: boolean;
  limitNetwork?: boolean;
}

export function addSandboxOptions(command: Command): Command {
  return command
    .option('--sandbox', 'let it write only to the project, and hide credentials from it')
    .option('--limit-network', "a sandbox that reaches only the CLI's vendor and the hosts in your settings");
}

export function sandboxOf({ sandbox, limitNetwork }: SandboxOptions): SandboxKind | undefined {
  return limitNetwork ? 'limited-network' : sandbox ? 'open-network' : undefined;
}

/** With `yes`, it agrees to whatever the call asks. Otherwise the error says how to. */
export function consenting<Result>(
  yes: boolean | undefined,
  call: (consent?: string) => Promise<Result>,
  consent?: string,
): Promise<Result> {
  return call(consent).catch((error: unknown) => {
    if (!(error instanceof ReinsError)) throw error;
    if (yes && asksConsent(error)) return consenting(yes, call, withAgreement(consent, error));
    throw new ReinsError(error.code, visibleText([error.message, NEXT_STEPS[error.code]].join(' ').trim()));
  });
}

/** `-` is stdin. */
export function readTextFile(what: string, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true })
      .decode(readFileSync(file === '-' ? 0 : file))
      .replaceAll('\r\n', '\n');
  } catch (error) {
    throw new ReinsError('refused', `The ${what} ${file} cannot be read as UTF-8 text: ${messageOf(error)}`);
  }
}
