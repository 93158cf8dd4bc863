import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { RpcClient } from '../../../src/shared/rpc.ts';
import { bounded } from './measure.ts';

/**
 * Starts Electron or Chromium, and gives a line to its first page. A test driver would also watch the page's
 * network, console and frames, and the figures would include that.
 */
export async function launchPage({ command, args }, world) {
  const child = spawn(command, ['--remote-debugging-pipe', ...args], {
    env: world.env,
    cwd: world.home,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const [, , , input, output] = child.stdio;
  const events = new EventEmitter();
  let sessionId;
  const rpc = new RpcClient((call) => input.write(`${JSON.stringify({ ...call, sessionId })}\0`));
  const send = (method, params = {}) => bounded(method, rpc.call(method, params));

  let partial = '';
  output.setEncoding('utf8').on('data', (chunk) => {
    const texts = (partial + chunk).split('\0');
    partial = texts.pop();
    for (const message of texts.map((text) => JSON.parse(text))) {
      if (message.id) rpc.receive(message);
      else events.emit(message.method, message.params);
    }
  });
  for (const pipe of [input, output]) pipe.on('error', () => {});
  const exited = once(child, 'exit').then(() => rpc.disconnect(`${command} has ended.`));

  const created = once(events, 'Target.targetCreated');
  await send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
  const [{ targetInfo }] = await bounded('a window', created);
  ({ sessionId } = await send('Target.attachToTarget', { targetId: targetInfo.targetId, flatten: true }));

  async function evaluate(expression) {
    const answer = await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
    return answer.result.value;
  }
  return { pid: child.pid, exited, events, send, evaluate };
}
