import { toolCall } from './script.ts';

/** What the CLI adds to the user's side of the conversation by itself. */
const INJECTED = /^\s*(<(session_context|hook_context)>|This is the Gemini CLI)/;

const offered = (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []);

function part(reply, body) {
  if (reply.text !== undefined) return { text: reply.text };
  const names = offered(body).map(({ name }) => name);
  const { name, input } = toolCall(reply, 'run_shell_command', names);
  return { functionCall: { name, args: input } };
}

/** Google's Gemini API, as Gemini CLI speaks it. */
export const geminiApi = {
  cli: () => 'gemini',

  isTitleRequest: (body) => offered(body).length === 0,

  title: (title) => title,

  /** The user's side of the conversation, in order, as `{ prompt }` and `{ toolResult }`. */
  inputs: (body) =>
    body.contents
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts)
      .flatMap(({ text, functionResponse }) => {
        if (functionResponse) return { toolResult: JSON.stringify(functionResponse.response) };
        return text && !INJECTED.test(text) ? { prompt: text } : [];
      }),

  events: (reply, body, { input, cacheRead, output }) => [
    {
      candidates: [
        { index: 0, content: { role: 'model', parts: [part(reply, body)] }, finishReason: 'STOP' },
      ],
      usageMetadata: {
        promptTokenCount: input + cacheRead,
        cachedContentTokenCount: cacheRead,
        candidatesTokenCount: output,
        totalTokenCount: input + cacheRead + output,
      },
    },
  ],

  whole: ([event]) => event,
};
