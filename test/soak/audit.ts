import { readdirSync, readlinkSync } from 'node:fs';
import { readDatabase } from '../../src/main/store/database.ts';
import { leftoversOn } from '../integration/fake-agent/control.ts';
import { argvOf, envOf, signal } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { CANARY } from './rig.ts';

const SETTLE_MS = 10_000;

/** What `look` still finds once things have had time to end. */
const remaining = (look) =>
  until('nothing', async () => (await look()).length === 0, SETTLE_MS).then(() => [], look);

function descriptorsOf(pid) {
  return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return [];
    }
  });
}

function auditPrompts(rig, { accepted, launched }, sessions) {
  using database = readDatabase(rig.data.database);
  const rows = database.prepare("SELECT record FROM operations WHERE record ->> 'kind' = 'prompt'").all();
  const recorded = rows.map(({ record }) => JSON.parse(record));
  const states = new Map(recorded.map(({ detail, state }) => [detail.text, state]));
  const arrivals = Map.groupBy(
    rig.witnessed().filter(({ prompt }) => prompt),
    ({ prompt }) => prompt,
  );
  const sent = [...accepted, ...launched];
  const conversationOf = (id) => sessions.find((each) => each.id === id)?.nativeId;
  const unsettled = recorded.filter(({ state }) => state !== 'done');
  return {
    figures: {
      'Prompts accepted': recorded.length,
      'Prompts that arrived': arrivals.size,
      'Prompts held, or shown as unconfirmed': unsettled.length,
    },
    problems: {
      'Prompts sent twice': [...arrivals].filter(([, each]) => each.length > 1).map(([text]) => text),
      'Prompts lost': sent.filter(([text]) => (states.get(text) ?? 'done') === 'done' && !arrivals.has(text)),
      'Prompts in another conversation': sent.filter(([text, id]) =>
        arrivals.get(text)?.some(({ conversation }) => conversation !== conversationOf(id)),
      ),
    },
  };
}

/** The faults leave only young processes, so one host and one keeper are now put through the same work twice. */
async function leakedDescriptors(rig, workload) {
  await rig.call('host.quit', { stopAll: false }).catch(() => {});
  await until('the host to end', () => rig.hosts.size === 0);
  await rig.ensureHost();
  async function churn() {
    for (const pid of rig.find(/^ssh:/)) signal(pid, 'SIGKILL');
    await rig.call('hosts.connect', { host: rig.remote.host });
    await Promise.allSettled((await rig.sessions()).map(({ id }) => rig.call('sessions.stop', { id })));
    await workload.settle();
    const { pid, keeperPids } = await rig.status();
    return () => [pid, ...keeperPids].flatMap(descriptorsOf);
  }
  const count = await churn();
  const before = count().length;
  await churn();
  const terminals = (await rig.sessions()).filter(({ host }) => host === null).length;
  return remaining(() => [
    ...count().slice(before),
    ...count()
      .filter((name) => name.endsWith('ptmx'))
      .slice(terminals),
  ]);
}

/** Compares what Reins said with what the agents saw, and then with what is left once it has quit. */
export async function audit(rig, workload) {
  const { world, remote } = rig;
  const sessions = await rig.sessions();
  const prompts = auditPrompts(rig, workload, sessions);
  const describe = (pid) => argvOf(pid).join(' ').slice(0, 200);
  const strays = await remaining(() =>
    world
      .pids()
      .filter((pid) => envOf(pid).REINS_SESSION && !sessions.some((each) => each.pid === pid))
      .map(describe),
  );
  const hosted = sessions.filter(({ host }) => host).length;
  const oldLaunches = await remaining(() =>
    remote.sh('ls .local/state/reins/*/launches').split('\n').slice(hosted),
  );
  const descriptors = await leakedDescriptors(rig, workload);
  await world.reins('quit', '--stop-all');
  const left = await remaining(() => [
    ...world.pids().map(describe),
    ...(leftoversOn(remote).match(/.+/g) ?? []),
  ]);
  const titles = sessions.map(({ title }) => title);
  return {
    figures: { Sessions: sessions.length, Resumes: workload.resumes, ...prompts.figures },
    problems: {
      'Session records lost': [...workload.launched.values()].filter(
        (id) => !sessions.some((each) => each.id === id),
      ),
      'Sessions launched twice': titles.filter((title, at) => titles.indexOf(title) < at),
      'Conversations run twice': rig.witnessed().filter(({ isSecond }) => isSecond),
      ...prompts.problems,
      'Processes and files leaked': [...strays, ...oldLaunches, ...left],
      'Descriptors leaked': descriptors,
      'Secrets in the log': rig.log().match(new RegExp(CANARY, 'g')) ?? [],
    },
  };
}
