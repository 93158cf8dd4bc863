import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import type { LoginQuestion } from '../../shared/remote-api.ts';
import { readJsonLines } from '../system/json-lines.ts';
import type { Env } from '../system/session-env.ts';
import { newId } from '../system/tokens.ts';

const MAX_QUESTION_LENGTH = 2000;

/** `ssh` runs this with the question, and reads the answer from its output. */
const HELPER = `#!/bin/sh
ELECTRON_RUN_AS_NODE=1 exec "$REINS_ASKPASS_RUNTIME" -e '
const socket = require("net").connect(process.env.REINS_ASKPASS_SOCKET);
socket.write(JSON.stringify([process.env.SSH_ASKPASS_PROMPT, process.argv[1]]) + "\\n");
process.exitCode = 1;
socket.on("data", () => (process.exitCode = 0)).pipe(process.stdout);
' -- "$1"
`;

export interface OpenQuestion extends LoginQuestion {
  reply(answer: string): void;
}

function kindOf(hint: unknown, text: string): LoginQuestion['kind'] {
  if (hint === 'none') return 'notice';
  if (hint === 'confirm') return 'confirm';
  return text.includes('(yes/no') ? 'host-key' : 'secret';
}

/** Takes the questions of one login on a private socket. `show` gets nothing once a question is over. */
export async function listenForQuestions(
  pathStem: string,
  show: (question: OpenQuestion | undefined) => void,
): Promise<{ env: Env; close(): void }> {
  const [helper, address] = [`${pathStem}.sh`, `${pathStem}.ask`];
  let asking: Socket | undefined;
  const finish = (socket: Socket) => {
    if (asking !== socket) return;
    asking = undefined;
    show(undefined);
  };
  const server = createServer((socket) => {
    socket.on('error', () => {}).on('close', () => finish(socket));
    readJsonLines(socket, (message) => {
      const [hint, words] = message as unknown[];
      const text = String(words)
        .replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, '')
        .trim()
        .slice(0, MAX_QUESTION_LENGTH);
      const reply = (answer: string) => {
        socket.end(`${answer}\n`);
        finish(socket);
      };
      asking = socket;
      show({ id: newId(), kind: kindOf(hint, text), text, reply });
    });
  });
  writeFileSync(helper, HELPER, { mode: 0o700 });
  rmSync(address, { force: true });
  await once(server.listen(address), 'listening');
  return {
    env: {
      SSH_ASKPASS: helper,
      SSH_ASKPASS_REQUIRE: 'force',
      REINS_ASKPASS_RUNTIME: process.execPath,
      REINS_ASKPASS_SOCKET: address,
    },
    close() {
      server.close();
      rmSync(helper, { force: true });
      if (asking) finish(asking.destroy());
    },
  };
}
