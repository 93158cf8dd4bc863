import { setTimeout as sleep } from 'node:timers/promises';
import { startRemote } from '../../support/sshd.ts';
import { until } from '../../support/until.ts';
import { inPty } from '../rig/bare.ts';
import { bounded, percentile, repeat, timed } from '../rig/measure.ts';
import { PROMPT, SIZE, windowlessHost } from '../rig/run.ts';
import { COLOURED_YES } from '../rig/workloads.ts';
import { echoTime, idleEchoTime } from './typing.ts';

const SESSIONS = 20;
const ECHO_ALLOWANCE_MS = 2;
/** Long enough for the tries to reconnect to be as far apart as they get. */
const OUTAGE_MS = 2500;

const runner = {
  skip(isMissing, why) {
    if (isMissing) throw new Error(why);
  },
};

/** Resolves when an event passes the test. */
function event(rpc, name, holds) {
  const { promise, resolve } = Promise.withResolvers();
  const remove = rpc.on(name, (data) => holds(data) && resolve());
  return bounded(`a "${name}" event`, promise).finally(remove);
}

export const remote = {
  name: 'remote',
  about: 'echo, launch and reconnection over sshd on loopback, against "ssh -t tmux" (needs root)',
  async run({ newWorld, report }) {
    const world = await newWorld();
    const machine = await startRemote(runner, world);
    machine.write('.bashrc', `PS1='${PROMPT} '\n`);
    const ssh = ['-t', machine.host, 'tmux', '-f', '/dev/null', 'new-session'];
    let plain;
    const plainStart = await timed(async () => {
      plain = await inPty(world, 'ssh', ssh);
    });
    const tmux = await idleEchoTime(plain);

    const { rpc } = await windowlessHost(world);
    const { id: project } = await rpc.call('projects.add', { path: machine.address });
    rpc.on('terminal', ({ view, frame }) => rpc.notify('terminal.ack', { view, seq: frame.seq }));
    const ids = [];
    /** Until its prompt reaches a view. */
    async function launch(view) {
      const { id } = await rpc.call('sessions.launch', { project, profile: 'shell', size: SIZE });
      ids.push(id);
      const drawn = event(rpc, 'terminal', (sent) => sent.view === view && sent.frame.data?.includes(PROMPT));
      rpc.notify('terminal.attach', { id, view });
      await drawn;
    }
    await launch(1);
    const launches = await repeat(SESSIONS - 1, 20, () => timed(() => launch(2)));
    report('Another session on a connected host → prompt', {
      value: percentile(launches, 0.5),
      tmux: plainStart,
      limit: 200,
    });

    const echo = (index) =>
      timed(() => {
        const echoed = event(rpc, 'terminal', ({ view }) => view === 1);
        rpc.notify('terminal.input', { view: 1, data: index % 2 === 0 ? 'x' : '\x7f' });
        return echoed;
      });
    const value = await idleEchoTime({ echo });
    report('Remote key → echo at a client, p50', { value, tmux });
    report('Remote echo, beyond "ssh -t tmux"', { value: value - tmux, limit: ECHO_ALLOWANCE_MS });

    await rpc.call('state.watch', {});
    const allBecome = (state) => {
      const waiting = new Set(ids);
      return event(
        rpc,
        'session',
        (session) => session.state === state && waiting.delete(session.id) && waiting.size === 0,
      );
    };
    await until('every prompt', async () =>
      (await rpc.call('state.get', {})).sessions.every(({ state }) => state === 'idle'),
    );
    const lost = allBecome('disconnected');
    machine.proxy.cut();
    await lost;
    await sleep(OUTAGE_MS);
    // Just after a try is the worst moment for the link to return.
    const tries = machine.proxy.attempts();
    await until('a try', () => machine.proxy.attempts() > tries);
    const back = allBecome('idle');
    machine.proxy.restore();
    report(`Link returns → ${SESSIONS} sessions back, at worst`, {
      value: await timed(() => back),
      limit: 2000,
    });

    await rpc.call('sessions.send', { id: ids[1], text: COLOURED_YES.command });
    await sleep(1000);
    report('Remote echo beside a flood on its host, p99', { value: await echoTime({ echo }, 0.99) });
  },
};
