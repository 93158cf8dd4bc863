import { createHeadless, historyText, textBelowHistory } from '../../../src/main/keeper/screen.ts';
import { historyLength } from '../../../src/shared/terminal/internals.ts';
import { Replica } from '../../../src/shared/terminal/replica.ts';
import { startRemote } from '../../support/sshd.ts';
import { fakeAgent, hostApi, installRemoteFakeAgent, leftoversOn } from './control.ts';

const SIZE = { cols: 80, rows: 24 };
const POLL = { interval: 20 };

let views = 0;

/** A headless view with the window's own logic. */
export async function openView(api, id) {
  const view = ++views;
  const terminal = createHeadless(SIZE);
  const type = (data) => api.call('terminal.input', { view, data });
  const replica = new Replica(terminal, type);
  api.on('terminal', ({ view: to, frame }) => {
    if (to !== view) return;
    replica.apply(frame);
    api.notify('terminal.ack', { view, seq: frame.seq });
  });
  await api.call('terminal.attach', { id, view });
  return {
    terminal,
    type,
    resize: (size) => api.call('terminal.resize', { view, size }),
    text: () => historyText(terminal, 0, historyLength(terminal)) + textBelowHistory(terminal),
  };
}

/** A host with the fake CLI on its interactive PATH and a project, and the calls that tests make of them. */
export async function remoteHost(context, world, options = {}) {
  const { expect } = context;
  const remote = await startRemote(context, world, options);
  installRemoteFakeAgent(remote);
  options.before?.(remote);
  await world.reins.ls();
  let api = await hostApi(world);
  await api.call('projects.add', { path: remote.address, name: 'far' });

  const call = (method, params) => api.call(method, params);
  const session = async (id) => (await call('state.get', {})).sessions.find((each) => each.id === id);
  const read = (id, all = false) => call('sessions.read', { id, all });
  const launch = async (profile, more = {}) =>
    (await call('sessions.launch', { project: 'far', profile, size: SIZE, ...more })).id;

  return {
    remote,
    call,
    session,
    read,
    launch,
    agent: (id) => fakeAgent({ ...world, dataFolder: remote.local('') }, id),
    becomes: (id, expected) => expect.poll(() => session(id), POLL).toMatchObject(expected),
    shows: (id, text) => expect.poll(() => read(id), POLL).toContain(text),
    /** The remote pids of a session's processes. */
    pidsOf: (id) =>
      remote
        .sh('grep -lF "REINS_SESSION=$1" /proc/[0-9]*/environ 2>/dev/null; true', id)
        .match(/\d+/g)
        ?.map(Number) ?? [],
    leftovers: () => leftoversOn(remote),

    /** Starts the host again, once it has been ended. */
    async restart() {
      await world.reins.ls();
      api = await hostApi(world);
    },

    view: (id) => openView(api, id),
  };
}
