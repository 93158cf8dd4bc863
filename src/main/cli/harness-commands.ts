import type { Command } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { harnessesOn } from '../../shared/installations.ts';
import type { Harness } from '../../shared/model.ts';
import { currentProject } from './current-project.ts';
import type { Api } from './host.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';

export function addHarnessCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the CLIs, the login shell, the settings and the keychain')
    .argument('[harness]', 'show only this one, with the reason for each thing that it cannot do')
    .option('--host <host>', 'check the CLIs and tmux on that machine instead')
    .option('--json', 'print JSON')
    .action(doctor);

  program
    .command('models')
    .description("list a harness's models, as its CLI reports them")
    .argument('<harness>')
    .option('--host <host>', 'ask the CLI on that machine')
    .option('--roles', 'list its named agents instead')
    .option('--refresh', 'ask the CLI again, even if it has been asked lately')
    .option('--json', 'print both as JSON')
    .action(models);
}

function pick(harnesses: Harness[], id: string): Harness {
  const found = harnesses.find((harness) => harness.id === id);
  if (found) return found;
  const known = harnesses.map((harness) => harness.id).join(', ');
  throw new ReinsError('invalid', `There is no harness "${id}". The ids are ${known}.`);
}

/** The state, with the harnesses as they are on `host`, or without one, on this machine. */
async function stateOn(api: Api, host: string | undefined) {
  const state = await api.call('state.get', {});
  const remote = state.hosts.find(({ name }) => name === host);
  return { ...state, harnesses: harnessesOn(state.harnesses, remote) };
}

async function models(
  id: string,
  options: { host?: string; roles?: boolean; refresh?: boolean; json?: boolean },
) {
  const { host, refresh: force } = options;
  const { label, models, roles, discoveryProblem } = await withLogin(async (api) => {
    if (host !== undefined) await api.call('hosts.connect', { host });
    await api.call('harnesses.discover', { harness: id, host, force });
    return pick((await stateOn(api, host)).harnesses, id);
  });
  if (discoveryProblem) {
    remark(discoveryProblem);
    process.exitCode = 1;
  }
  if (options.json) return printJson({ models, roles });
  const names = options.roles ? roles : models;
  if (names.length > 0) print(names.join('\n'));
  else remark(`${label} lists none.`);
}

function verdict({ label, enabled, availability }: Harness): string[] {
  if (!enabled) return ['off', label, 'Turned off in Settings.'];
  if (availability.status === 'checking') return ['checking', label, ''];
  if (availability.status === 'ready')
    return ['ok', label, [availability.version, availability.path].join(' ').trim()];
  const hint = availability.installHint ? ` Install it with: ${availability.installHint}` : '';
  return [availability.status, label, availability.message + hint];
}

function harnessRows(harness: Harness, inFull: boolean): string[][] {
  const { id, availability, capabilities, unavailable, unverified, discoveryProblem } = harness;
  const listed = inFull || availability.status === 'ready';
  const lacking = inFull
    ? unavailable.map(({ capability, reason }) => `No ${capability}: ${reason}`)
    : [
        `Lacks: ${unavailable.map(({ capability }) => capability).join(', ')} ("reins doctor ${id}" says why)`,
      ];
  const notes = [
    unverified && 'Written from its documentation, and not run against the real program.',
    discoveryProblem,
    listed && `Has: ${capabilities.join(', ')}`,
    ...(listed && unavailable.length > 0 ? lacking : []),
  ];
  return [verdict(harness), ...notes.flatMap((note) => (note ? [['', '', note]] : []))];
}

async function examine(api: Api, host: string | undefined) {
  if (host !== undefined) await api.call('hosts.connect', { host });
  const [keychain] = await Promise.all([
    api.call('keychain.check', {}),
    api.call('harnesses.refresh', { host }),
  ]);
  const state = await stateOn(api, host);
  const layers = state.settingsFile.error
    ? undefined
    : await api.call('settings.resolve', { project: await currentProject(api) });
  const file = layers?.projectFile;
  const projectFile = file && file.status !== 'absent' ? { path: file.path, notice: file.notice } : null;
  return { ...state, keychain, projectFile };
}

/** Fails for what is broken. Nobody needs every CLI or a keychain, so a missing one is only reported. */
async function doctor(
  only: string | undefined,
  { host, json }: { host?: string; json?: boolean },
): Promise<void> {
  const { version, damage, environment, settings, settingsFile, projectFile, keychain, ...state } =
    await withLogin((api) => examine(api, host));
  const hosts = state.hosts.map(({ installations, question, ...rest }) => rest);
  const harnesses = only === undefined ? state.harnesses : [pick(state.harnesses, only)];
  const shellProblem = environment.status === 'failed' ? environment.message : null;
  const storesKeys = Object.values(settings.harnesses).some(({ accounts }) =>
    Object.values(accounts ?? {}).some(({ keyId }) => keyId),
  );
  const keychainFix =
    'Start or unlock one, such as gnome-keyring, or give accounts a variable with --key-env.';
  const rows = [
    ['ok', 'Reins', version],
    ...(damage ? [['broken', 'Database', damage]] : []),
    [shellProblem ? 'broken' : 'ok', 'Login shell', shellProblem ?? ''],
    [settingsFile.error ? 'broken' : 'ok', 'Settings', settingsFile.error ?? settingsFile.path],
    ...(projectFile
      ? [[projectFile.notice ? 'ignored' : 'ok', 'Project', projectFile.notice ?? projectFile.path]]
      : []),
    keychain.problem
      ? [storesKeys ? 'broken' : 'missing', 'Keychain', `${keychain.problem} ${keychainFix}`]
      : ['ok', 'Keychain', ''],
    ...hosts
      .filter(({ name }) =>
        host === undefined ? state.projects.some((each) => each.host === name) : name === host,
      )
      .map(({ name, status, message, problem }) => [
        problem ? 'broken' : status === 'connected' ? 'ok' : 'offline',
        `Host ${name}`,
        problem ?? message ?? (host ? '' : `"reins doctor --host ${name}" checks its CLIs.`),
      ]),
    ...harnesses.flatMap((harness) => harnessRows(harness, only !== undefined)),
  ];
  if (json) {
    const found = harnesses.map((harness) => {
      const { id, enabled, availability, capabilities, unavailable, unverified, discoveryProblem } = harness;
      return { id, enabled, ...availability, capabilities, unavailable, unverified, discoveryProblem };
    });
    printJson({ version, damage, environment, settingsFile, projectFile, keychain, hosts, harnesses: found });
  } else {
    printTable(rows);
  }
  if (rows.some(([status]) => status === 'broken')) process.exitCode = 1;
}
