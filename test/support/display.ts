import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { hasDisplay } from '../../src/main/cli/desktop-runtime.ts';
import { findProgram } from './requires.ts';

/** Where there is no display, each worker gets one of its own, with its own keyboard focus and clipboard. */
export async function displayFixture({}, use, { parallelIndex }) {
  if (hasDisplay(process.env) || !findProgram('xvfb-run')) return use();
  const server = spawn(
    'xvfb-run',
    [
      // Two that looked for a free number from the same start could find the same one.
      ...[`--server-num=${100 * (parallelIndex + 1)}`, '--auto-servernum'],
      '--server-args=-screen 0 1600x1000x24',
      ...['sh', '-c', 'echo "$DISPLAY $XAUTHORITY"; cat'],
    ],
    { stdio: ['pipe', 'pipe', 'inherit'] },
  );
  const [line] = await once(server.stdout, 'data');
  [, process.env.DISPLAY, process.env.XAUTHORITY] = /(\S+) (.*)/.exec(line);
  await use();
  server.stdin.end();
  await once(server, 'exit');
}
