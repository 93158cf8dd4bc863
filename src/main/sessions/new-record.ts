import type { SessionEnd } from '../../shared/model.ts';
import { type Choices, choicesOf } from '../launch/choices.ts';
import { recordConversation } from '../launch/choose-conversation.ts';
import type { LaunchSpec } from '../launch/launcher.ts';
import type { PolicyChoice } from '../launch/policy.ts';
import type { LaunchRecord, SessionRecord } from '../store/records.ts';
import { newId } from '../system/tokens.ts';

type Spec = Choices &
  PolicyChoice &
  Pick<LaunchSpec, 'harness' | 'cwd' | 'conversation'> &
  Pick<SessionRecord, 'parent'>;

export function newRecord(
  names: Pick<SessionRecord, 'id' | 'projectId' | 'titles'>,
  spec: Spec,
  launch: LaunchRecord,
): SessionRecord {
  const { harness, cwd, policy, followsDefault, parent } = spec;
  const now = Date.now();
  return {
    ...{ ...names, cwd, policy, followsDefault, parent, launch },
    ...choicesOf(spec),
    harness: harness.id,
    conversation: recordConversation(harness, spec.conversation, now),
    state: launch.end ? 'exited' : 'starting',
    createdAt: now,
    since: now,
    finishedAt: null,
  };
}

/** The part of a launch's record that says that nothing has happened yet. */
export function unstartedLaunch() {
  return {
    ...{ startedAt: Date.now(), pid: null, cameUp: false, branch: null, end: null },
    hooks: {
      ...{ heard: false, last: null, prompts: 0, lastPrompt: null, answered: false },
      ...{ subagents: [], seenSubagents: [], policy: null },
    },
  } satisfies Partial<LaunchRecord>;
}

/** For a session that has never had a process. */
export function noLaunch(end: SessionEnd): LaunchRecord {
  return {
    ...unstartedLaunch(),
    ...{ id: newId(), phase: 'ended', keeper: '', remote: null, tokenHash: '', awaitsFirstTurn: false },
    ...{ hasHooks: false, hooksProblem: null, toolsProblem: null, packs: [], drift: [] },
    program: { file: '', stamp: '', version: null },
    end,
  };
}
