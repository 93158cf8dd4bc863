import { ask } from '../support/mock-model/script.ts';
import { until } from '../support/until.ts';

async function permissionThenEscape({ model, reach, submit, type, mark }) {
  await reach('idle');
  mark('ready');
  submit(ask.hold('turn', ask.shell('touch made-by-agent')));
  await reach('working');
  mark('working');
  model.release('turn');
  await reach('blocked');
  mark('dialog');
  type('\x1b');
  await reach('idle');
  mark('end');
}

async function longAnswer({ reach, submit, mark }) {
  await reach('idle');
  mark('ready');
  submit(ask.lines(500));
  await reach('done');
  mark('end');
}

/** The main turn stops while its subagent is still at work. */
async function subagent({ model, reach, submit, mark, hooks }) {
  await reach('idle');
  mark('ready');
  submit(ask.subagent(ask.hold('subagent')));
  await until('the main turn to stop', () => hooks('SubagentStart').length > 0 && hooks('Stop').length > 0);
  await reach('working', 'done');
  mark('only-subagent-working');
  model.release('subagent');
  await until('the subagent to stop', () => hooks('SubagentStop').length > 0);
  await reach('done');
  mark('end');
}

export const SCENARIOS = ['claude', 'codex'].flatMap((cli) => [
  { name: `${cli}-permission-escape`, cli, cols: 100, inline: true, play: permissionThenEscape },
  { name: `${cli}-long-inline`, cli, cols: 100, inline: true, play: longAnswer },
  { name: `${cli}-long-alternate`, cli, cols: 100, inline: false, play: longAnswer },
  ...[47, 200].map((cols) => ({
    name: `${cli}-subagent-${cols}`,
    cli,
    cols,
    inline: true,
    statusLines: 9,
    play: subagent,
  })),
]);
