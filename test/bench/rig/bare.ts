import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { spawn } from 'node-pty';
import { SCROLLBACK_ROWS } from '../../../src/shared/terminal/options.ts';
import { bounded, timed } from './measure.ts';
import { PROMPT, SIZE } from './run.ts';

/** A program in node-pty, driven like a window. Its output is only searched, never parsed or drawn. */
export async function inPty(world, file, args) {
  const pty = spawn(file, args, { ...SIZE, name: 'xterm-256color', env: world.env, encoding: null });
  let onData = () => {};
  pty.onData((data) => onData(data));

  /** The time from typing `input` until `text` arrives. */
  function time(input, text) {
    const arrived = new Promise((resolve) => {
      let before = Buffer.alloc(0);
      onData = (data) => {
        const seam = Buffer.concat([before, data.subarray(0, text.length)]);
        before = (data.length < text.length ? seam : data).subarray(-text.length);
        if (!seam.includes(text) && !data.includes(text)) return;
        onData = () => {};
        resolve();
      };
    });
    return timed(() => {
      pty.write(input);
      return bounded(`"${text}" from ${file}`, arrived);
    });
  }

  await time('', PROMPT);
  return {
    echo: (index) => time(index % 2 === 0 ? 'x' : '\x7f', ''),
    interrupt: () => time('\x03', PROMPT),
    enter: (command, text) => time(`${command}\r`, text),
  };
}

/** The floor. */
export const bareShell = (world) => inPty(world, '/bin/bash', []);

/** A shell in tmux, with as much scrollback as Reins keeps. `tmux` runs a command on the same server. */
export async function tmuxShell(world) {
  const config = world.write('tmux.conf', `set -g history-limit ${SCROLLBACK_ROWS}\nset -g status off\n`);
  const server = ['-u', '-f', config, '-S', join(world.dataFolder, 'tmux')];
  const tmux = async (...args) =>
    (await promisify(execFile)('tmux', [...server, ...args], { env: world.env })).stdout.trim();
  return { ...(await inPty(world, 'tmux', server)), tmux };
}
