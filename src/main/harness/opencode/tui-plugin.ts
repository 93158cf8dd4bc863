import type { Conversation, JsonObject, Reading } from '@reins/harness-sdk';

export interface TuiSettings {
  /** The shell line that takes a report. */
  readonly hook?: string;
  /** The shell line that takes a permission request, and prints the reply to it. */
  readonly decision?: string;
  readonly opens: Conversation['kind'];
  /** Whether OpenCode answers its permission requests by itself. */
  readonly approvesAll: boolean;
}

interface Events {
  'session.status': { sessionID: string; status: { type: string; message?: string } };
  'session.error': { sessionID?: string; error?: { name: string; data?: { message?: string } } };
  'message.part.updated': { part: { sessionID: string; type: string; text?: string; synthetic?: boolean } };
  'permission.asked': {
    id: string;
    sessionID: string;
    permission: string;
    patterns: string[];
    metadata?: JsonObject;
    tool?: { messageID: string; callID: string };
  };
  'question.asked': { id: string; sessionID: string; questions: { question: string }[] };
  'permission.replied': { requestID: string };
  'question.replied': { requestID: string };
  'question.rejected': { requestID: string };
}

interface Question {
  session: string;
  text?: string;
  request?: Events['permission.asked'];
  /** The hook that asks the inbox about the request. */
  asker?: { kill(): void };
}

/** The part of OpenCode's API for TUI plugins that is used here. */
interface Tui {
  readonly event: {
    on<Name extends keyof Events>(name: Name, handle: (event: { properties: Events[Name] }) => void): void;
  };
  readonly route: { readonly current: { name: string; params?: { sessionID?: string } } };
  readonly state: {
    readonly ready: boolean;
    session: { get(id: string): { parentID?: string } | undefined };
    part(
      messageID: string,
    ): readonly { callID?: string; tool?: string; state?: { status: string; input: JsonObject } }[];
  };
  readonly client: { permission: { reply(reply: { requestID: string }): Promise<unknown> } };
  readonly ui: { readonly dialog: { readonly open: boolean } };
  readonly keymap: { dispatchCommand(name: string): void };
  readonly lifecycle: { onDispose(dispose: () => void): void };
}

/**
 * Runs inside OpenCode's interface, which alone knows the conversation on screen, and reports each change of
 * state. Its source is written out as it stands, so it may use nothing from outside its own body.
 */
export async function tuiPlugin(
  api: Tui,
  { hook, decision, opens, approvesAll }: TuiSettings,
): Promise<void> {
  const { execFile, spawnSync } = process.getBuiltinModule('node:child_process');
  const HOOK_LIMIT_MS = 5000;
  /** No event marks a change of view or an open menu. */
  const POLL_MS = 100;

  // A conversation that the user has left may still work or ask, so these cover the whole process.
  const busy = new Map<string, string | undefined>();
  const questions = new Map<string, Question>();
  let lastText: { session: string; text?: string } | undefined;
  let failure: { session?: string; text: string } | undefined;
  /** Null is the start screen after a conversation. Undefined says nothing against what the launch opens. */
  let shown: string | null | undefined;
  let isAheadOfView = false;
  let mustPick = opens === 'pick';
  let reported = '';

  function rootOf(id: string): string {
    const parent = api.state.session.get(id)?.parentID;
    return parent ? rootOf(parent) : id;
  }

  function followView() {
    const { name, params } = api.route.current;
    const id = name === 'session' ? params?.sessionID : undefined;
    if (id && api.state.session.get(id)) {
      shown = rootOf(id);
      isAheadOfView = false;
    } else if (name === 'home' && shown && !isAheadOfView) shown = null;
  }

  function reading(): Reading | undefined {
    const [question] = questions.values();
    if (question) return { state: 'needs-you', detail: question.text };
    if (busy.size > 0) return { state: 'working', detail: [...busy.values()].find(Boolean) };
    if (api.ui.dialog.open) return { state: 'needs-you', detail: 'A menu is open.' };
    if (failure && (failure.session ?? shown) === shown) return { state: 'error', detail: failure.text };
    // The start screen shows until the conversation has loaded, and a prompt typed there would begin another.
    const isLoading = shown === undefined && (opens === 'resume' || opens === 'fork');
    return api.state.ready && !isLoading ? { state: 'idle' } : undefined;
  }

  function report(extra?: JsonObject) {
    followView();
    const now = { ...reading(), session: shown };
    if (!hook || !now.state || (JSON.stringify(now) === reported && !extra)) return;
    reported = JSON.stringify(now);
    // Waiting for the forwarder keeps the reports in order.
    spawnSync('/bin/sh', ['-c', hook], {
      input: JSON.stringify({ ...now, ...extra }),
      timeout: HOOK_LIMIT_MS,
    });
  }

  /** OpenCode ignores a reply to a request that is over, so a late one answers nothing else. */
  function askInbox({ id, permission, metadata, tool }: Events['permission.asked']) {
    const part = tool && api.state.part(tool.messageID).find(({ callID }) => callID === tool.callID);
    // The request's own patterns leave out parts of the call, whose input can reach the interface after it.
    if (!decision || part?.state?.status !== 'running') return undefined;
    const asker = execFile('/bin/sh', ['-c', decision], (error, answer) => {
      if (!error && answer.endsWith('}'))
        api.client.permission.reply({ ...JSON.parse(answer), requestID: id }).catch(() => {});
    });
    const request = { permission, metadata, tool: part.tool, input: part.state.input };
    asker.stdin?.on('error', () => {}).end(JSON.stringify(request));
    return asker;
  }

  function withdraw(id: string) {
    questions.get(id)?.asker?.kill();
    questions.delete(id);
  }

  function on<Name extends keyof Events>(name: Name, handle: (properties: Events[Name]) => void) {
    api.event.on(name, ({ properties }) => handle(properties));
  }

  on('message.part.updated', ({ part }) => {
    if (part.type === 'text' && !part.synthetic && !busy.has(part.sessionID))
      lastText = { session: part.sessionID, text: part.text };
  });
  on('session.status', ({ sessionID, status }) => {
    if (status.type === 'idle') {
      busy.delete(sessionID);
      // An interrupt withdraws a question without an event.
      for (const [id, { session }] of questions) if (session === sessionID) withdraw(id);
      return report();
    }
    const isNewTurn = !busy.has(sessionID) && rootOf(sessionID) === sessionID;
    busy.set(sessionID, status.message);
    if (failure && (failure.session ?? sessionID) === sessionID) failure = undefined;
    if (!isNewTurn) return report();
    followView();
    // The view follows a first prompt a moment later, and the process may not live that long.
    if (!shown && api.route.current.name === 'home') {
      shown = sessionID;
      isAheadOfView = true;
    }
    report({ prompt: (lastText?.session === sessionID && lastText.text) || '' });
  });
  on('session.error', ({ sessionID, error }) => {
    const isOfSubagent = sessionID !== undefined && rootOf(sessionID) !== sessionID;
    if (error && error.name !== 'MessageAbortedError' && !isOfSubagent)
      failure = { session: sessionID, text: error.data?.message ?? error.name };
  });
  on('permission.asked', (request) => {
    if (approvesAll) return;
    const text = `approve ${request.permission}: ${request.patterns.join(', ')}`;
    questions.set(request.id, { session: request.sessionID, text, request });
  });
  on('question.asked', ({ id, sessionID, questions: [first] }) =>
    questions.set(id, { session: sessionID, text: first?.question }),
  );
  for (const name of ['permission.replied', 'question.replied', 'question.rejected'] as const)
    on(name, ({ requestID }) => withdraw(requestID));

  const timer = setInterval(() => {
    if (mustPick && api.state.ready) {
      mustPick = false;
      api.keymap.dispatchCommand('session.list');
    }
    for (const question of questions.values())
      question.asker ??= question.request && askInbox(question.request);
    report();
  }, POLL_MS);
  api.lifecycle.onDispose(() => clearInterval(timer));
}
