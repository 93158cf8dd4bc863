import type { Policy } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import { hasConversations } from '../launch/choose-conversation.ts';
import type { LaunchSpec } from '../launch/launcher.ts';
import { readBranch } from '../projects/git-branch.ts';
import type { SessionRecord } from '../store/records.ts';

type Now = Pick<LaunchSpec, 'harness' | 'installed' | 'cwd' | 'conversation' | 'policy' | 'consent'>;

/** Version managers keep each release in a folder that is named for it. */
const withoutVersions = (path: string) => path.replace(/\d+(\.\d+)+/g, '');

/**
 * What has changed under a session since it last ran, in sentences. It throws `drifted` until the user has agreed
 * to the changes that would have an agent go on with its work in other files, or as another program.
 */
export async function checkDrift(record: SessionRecord, now: Now, asked?: Policy): Promise<string[]> {
  const { harness, installed, cwd, policy } = now;
  // A shell remembers nothing that could have become untrue, and nor does a launch that was refused.
  if (!hasConversations(harness) || record.launch.program.file === '') return [];
  const { program, branch, hooks } = record.launch;
  const grave: string[] = [];
  const slight: string[] = [];

  if (cwd !== record.cwd) grave.push(`The folder ${record.cwd} now leads to ${cwd}.`);
  const branchNow = await readBranch(installed.machine, cwd);
  if (branch !== null && branchNow !== branch) {
    const remembers = now.conversation.kind === 'resume';
    const place = branchNow === null ? 'is no longer in a repository' : `is now on "${branchNow}"`;
    (remembers ? grave : slight).push(`The folder was on the branch "${branch}", and ${place}.`);
  }

  const versions = program.version && installed.version && [program.version, installed.version];
  if (withoutVersions(installed.file) !== withoutVersions(program.file))
    grave.push(`${harness.label} was ${program.file}, and is now ${installed.file}.`);
  else if (versions && program.version !== installed.version)
    slight.push(`${harness.label} has gone from version ${versions.join(' to ')}.`);
  else if (!versions && installed.stamp !== program.stamp)
    slight.push(`${harness.label} has been updated or reinstalled.`);

  const before = hooks.policy ?? record.policy;
  if (asked === undefined && policy !== before)
    slight.push(`The policy was "${before}", and is now "${policy}".`);

  const words = grave.join(' ');
  if (!(now.consent ?? '').includes(words)) throw new ReinsError('drifted', words);
  return [...grave, ...slight];
}
