import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { chatApi } from './chat-api.ts';
import { geminiApi } from './gemini-api.ts';
import { messagesApi } from './messages-api.ts';
import { responsesApi } from './responses-api.ts';
import { chooseReply, TITLE } from './script.ts';

const APIS = [
  [/\/messages$/, messagesApi],
  [/\/responses$/, responsesApi],
  [/\/chat\/completions$/, chatApi],
  [/:(streamG|g)enerateContent$/, geminiApi],
];

/** Differs in every field and for every reply, so that a count that is dropped, doubled or swapped shows. */
const usageOf = (n, { writesCache }) => ({
  input: 1009 + 101 * n,
  cacheRead: 503 + 31 * n,
  cacheWrite: writesCache ? 211 + 13 * n : 0,
  output: 53 + 7 * n,
});

const serverSentEvent = (event) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

/** Claude Code reads the headers, and Codex the body. */
function refuseUntil(response, { error: message, resetsAt }) {
  response
    .writeHead(429, {
      'content-type': 'application/json',
      'x-should-retry': 'false',
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': resetsAt,
    })
    .end(JSON.stringify({ error: { type: 'usage_limit_reached', message, resets_at: resetsAt } }));
}

/** A model on loopback for the real CLIs. `script.ts` says which prompt gets which reply. */
export async function startMockModel() {
  const requests = [];
  const titleRequests = [];
  let script;
  let isOnlyClient = false;
  const holds = new Map();
  const hold = (key) => holds.get(key) ?? holds.set(key, Promise.withResolvers()).get(key);

  function replyTo(api, path, headers, body) {
    const common = {
      cli: api.cli(headers),
      path,
      model: body.model ?? /models\/(.*):/.exec(path)[1],
      auth: headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization,
      headers,
      usage: usageOf(requests.length + titleRequests.length, api),
      body,
    };
    if (api.isTitleRequest(body) && !isOnlyClient) {
      titleRequests.push(common);
      return { text: api.title(TITLE), usage: common.usage };
    }
    const inputs = api.inputs(body);
    const prompts = inputs.flatMap(({ prompt }) => prompt ?? []);
    const request = {
      ...common,
      prompts,
      prompt: prompts.at(-1) ?? '',
      toolResult: inputs.at(-1)?.toolResult,
    };
    const reply = script?.(request) ?? chooseReply(request);
    if (reply.error) request.usage = undefined;
    requests.push(request);
    return { ...reply, usage: request.usage };
  }

  const server = createServer(async (request, response) => {
    const [path] = request.url.split('?');
    const api = APIS.find(([pattern]) => pattern.test(path))?.[1];
    // A CLI that is killed leaves half a request.
    const body = api && (await json(request).catch(() => undefined));
    if (!body) return response.writeHead(404).end();

    const reply = replyTo(api, path, request.headers, body);
    if (reply.hold) await hold(reply.hold).promise;
    if (reply.resetsAt) return refuseUntil(response, reply);
    if (reply.error) {
      const error = { type: 'invalid_request_error', message: reply.error };
      return response
        .writeHead(reply.status ?? 400, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error }));
    }
    const events = api.events(reply, body, reply.usage);
    if (api.whole && !body.stream && !path.includes(':stream'))
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(api.whole(events)));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (reply.pause) {
      response.write(serverSentEvent(events.shift()));
      await hold(reply.pause).promise;
    }
    response.end(reply.breaksOff ? '' : events.map(serverSentEvent).join('') + (api.end ?? ''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /**
     * Every request but those for a title: `{ cli, path, model, auth, headers, usage, body, prompt, prompts,
     * toolResult }`. `prompts` is all that the user has said in that conversation, and `prompt` the last of it.
     * `usage` is what the reply reports, with `input` counting no cached token; an error reports none.
     */
    requests,
    /** The requests for a title or a summary: `{ cli, path, model, auth, headers, usage, body }`. */
    titleRequests,
    /** From now on `choose(request)` gives the replies, as `chooseReply` does, unless it gives nothing. A
     * reply may also have an error's `status`, a `pause` after its first event until that key is released, and `breaksOff`. */
    follow(choose) {
      script = choose;
    },
    /** From now on a request without tools is an ordinary one, and not one for a title. */
    expectNoTitles() {
      isOnlyClient = true;
    },
    /** Lets the turns of `ask.hold(key)` go on, now and from now on. */
    release: (key) => hold(key).resolve(),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
