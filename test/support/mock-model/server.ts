import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { messagesApi } from './messages-api.ts';
import { responsesApi } from './responses-api.ts';
import { chooseReply, TITLE } from './script.ts';

const APIS = { '/v1/messages': messagesApi, '/v1/responses': responsesApi };

/** A model on loopback for the real CLIs. `script.ts` says which prompt gets which reply. */
export async function startMockModel() {
  const requests = [];
  const holds = new Map();
  const hold = (key) => holds.get(key) ?? holds.set(key, Promise.withResolvers()).get(key);

  function replyTo(api, body) {
    if (api.isTitleRequest(body)) return { text: JSON.stringify({ title: TITLE }) };
    const inputs = api.inputs(body);
    const prompts = inputs.flatMap(({ prompt }) => prompt ?? []);
    const request = {
      cli: api.cli,
      prompts,
      prompt: prompts.at(-1) ?? '',
      toolResult: inputs.at(-1)?.toolResult,
      body,
    };
    requests.push(request);
    return chooseReply(request);
  }

  const server = createServer(async (request, response) => {
    const api = APIS[request.url.split('?')[0]];
    // A CLI that is killed leaves half a request.
    const body = api && (await json(request).catch(() => undefined));
    if (!body) return response.writeHead(404).end();

    const reply = replyTo(api, body);
    if (reply.hold) await hold(reply.hold).promise;
    if (reply.error) {
      const error = { type: 'invalid_request_error', message: reply.error };
      return response
        .writeHead(400, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error }));
    }
    const events = api
      .events(reply, body)
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /**
     * Every request but those for a title: `{ cli, prompt, prompts, toolResult, body }`. `prompts` is all that the
     * user has said in that conversation, and `prompt` the last of it.
     */
    requests,
    /** Lets the turns of `ask.hold(key)` go on, now and from now on. */
    release: (key) => hold(key).resolve(),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
