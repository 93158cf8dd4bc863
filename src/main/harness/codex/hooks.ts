import {
  DECISION_TIMEOUT_SECONDS,
  type HookForwarder,
  type Json,
  jsonLines,
  listAt,
  type Probe,
  stringAt,
  TURN_HOOK_EVENTS,
  turnHook,
} from '@reins/harness-sdk';
import { override } from './overrides.ts';

const LIST_ID = 2;

export function hookOverrides(forwarder: HookForwarder): string[] {
  const handlers = {
    ...Object.fromEntries(TURN_HOOK_EVENTS.map((event) => [event, turnHook(forwarder, event)])),
    // Only its own dialog stops the clock of a tool script. After 30 seconds of a waiting hook, the model would
    // be told that the script is still running, and spend tokens on asking again.
    PreModelRequest: { type: 'command', command: forwarder.pause, timeout: DECISION_TIMEOUT_SECONDS },
  };
  return Object.entries(handlers).flatMap(([event, handler]) =>
    override(`hooks.${event}`, [{ hooks: [handler] }]),
  );
}

/**
 * Codex runs a hook only once its hash is trusted, and the formula is internal, so Codex is asked for ours.
 * The bypass flag is no substitute: it also runs a repository's unreviewed hooks.
 */
export function hookTrustProbe(forwarder: HookForwarder): Probe<Json> {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'reins', version: '1' } } },
    { method: 'initialized' },
    { id: LIST_ID, method: 'hooks/list', params: { cwds: [] } },
  ];
  return {
    args: ['app-server', ...hookOverrides(forwarder)],
    stdin: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
    read(stdout) {
      const answer = jsonLines(stdout).find(({ id }) => id === LIST_ID);
      if (!answer) return undefined;
      const [folder] = listAt(answer, 'result', 'data');
      const ours = listAt(folder, 'hooks').filter((hook) => stringAt(hook, 'source') === 'sessionFlags');
      if (ours.length === 0) throw new Error('it listed none of them');
      return Object.fromEntries(
        ours.map((hook) => [stringAt(hook, 'key'), { trusted_hash: stringAt(hook, 'currentHash') }]),
      );
    },
  };
}
