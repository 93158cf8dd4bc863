import type { CHECKS_API } from '../../shared/checks-api.ts';
import { counted } from '../../shared/counted.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Handlers } from '../api/connection.ts';
import type { StateFeed } from '../api/state-feed.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import type { TurnWatch } from '../checkpoints/turn-watch.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { requireAgent } from '../inbox/session-items.ts';
import type { InputQueues } from '../input/input-queues.ts';
import type { Machines } from '../machines/machines.ts';
import type { Projects } from '../projects/projects.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { Configuration } from '../settings/configuration.ts';
import type { Store } from '../store/store.ts';
import type { Log } from '../system/log.ts';
import { Feedback } from './feedback.ts';
import { listFindings } from './orchestrator.ts';
import { fingerprint, scanProject } from './project-scan.ts';
import { CheckRecords } from './records.ts';
import { SessionScans } from './session-scans.ts';
import { Setups } from './setups.ts';
import { suggestCheckers } from './suggest.ts';

interface Parts {
  checkpoints: Checkpoints;
  configuration: Configuration;
  feed: StateFeed;
  inbox: Inbox;
  inputs: InputQueues;
  log: Log;
  machines: Machines;
  projects: Projects;
  sessions: SessionList;
  store: Store;
  turnWatch: TurnWatch;
}

export function createChecks(parts: Parts) {
  const { checkpoints, configuration, feed, inputs, machines, projects, sessions, store } = parts;
  const setups = new Setups(configuration, store);
  const records = new CheckRecords(store);
  const scans = new SessionScans({ ...parts, records });
  const feedback = new Feedback({ ...parts, records, scans, setups });
  records.changed.on(({ id }) => feed.broadcast('checksChanged', { id }));
  for (const signal of [setups.chosen, projects.changed])
    signal.on(() => feed.broadcast('checksChanged', {}));

  async function requireCheckers(name: string) {
    const project = projects.get(name);
    const { checkers, notice } = await setups.of(project, true);
    if (checkers.length > 0) return checkers;
    const why = notice
      ? `${notice} Review it with "reins project trust".`
      : '"reins checks status" suggests some.';
    throw new ReinsError('refused', `"${project.name}" has no checks. ${why}`);
  }

  async function placeOf({ project: name, cwd: asked = '.' }: { project: string; cwd?: string | undefined }) {
    const project = projects.get(name);
    const cwd = await projects.confine(project, asked);
    const { vault } = await checkpoints.folderAt(machines.get(project.host), project.id, cwd);
    return { vault, cwd };
  }

  async function suggestions(name: string) {
    const project = projects.get(name);
    const { checkers, notice } = await setups.of(project, true);
    // What an ignored file names is not known.
    const found = notice ? [] : await suggestCheckers(machines.get(project.host), project.path);
    return {
      project,
      checkers,
      found: found.filter((each) => !checkers.some((own) => own.name === each.name)),
    };
  }

  const handlers: Pick<Handlers, keyof typeof CHECKS_API> = {
    'checks.setup': ({ project }, { caller }) => setups.of(projects.get(project), caller === 'socket'),
    'checks.suggest': async ({ project }) => (await suggestions(project)).found,
    async 'checks.add'(input) {
      const { project, checkers, found } = await suggestions(input.project);
      const checker = found.find(({ name }) => name === input.name);
      if (!checker) throw new ReinsError('not-found', `"${input.name}" is not among the suggested checks.`);
      const file = await configuration.fileOf(project);
      await (checkers.length > 0 ? file.set(['checks', -1], checker) : file.set(['checks'], [checker]));
      projects.changed.emit();
      await feedback.prepareAll();
    },
    async 'checks.choose'({ project, ...choice }) {
      setups.choose(projects.get(project), choice);
      await feedback.prepareAll();
    },
    'checks.get'({ id }) {
      const { open, fixed, fixedInAll, failures, scannedAt } = records.of(sessions.get(id));
      return { open, fixed, fixedInAll, failures, scannedAt };
    },
    async 'checks.rescan'({ id }) {
      const session = sessions.get(id);
      await scans.update(session, await requireCheckers(session.record.projectId), 'again');
    },
    'checks.send'({ id, only, findings: given }) {
      const session = requireAgent(sessions.get(id));
      const own = given ? [] : records.of(session).open.filter((each) => only?.includes(each.id) ?? true);
      const findings = given ?? own;
      if (findings.length === 0) throw new ReinsError('not-found', 'There is no such open finding.');
      const text = `Fix ${counted(findings.length, 'finding')} in this project:\n${listFindings(findings)}`;
      const prompt = inputs.enqueue(session, text);
      if (!given) records.markTold(session, own);
      return inputs.of(session).outcomeOf(prompt);
    },
    async 'checks.scan'({ scope, ...place }) {
      const checkers = await requireCheckers(place.project);
      const { vault, cwd } = await placeOf(place);
      return scanProject(vault, cwd, checkers, scope);
    },
    'checks.fingerprint': async (place) => fingerprint((await placeOf(place)).vault),
  };
  return { feedback, handlers };
}
