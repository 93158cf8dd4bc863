import type { Json } from '@reins/harness-sdk';
import type { Command } from 'commander';
import type { ApiMethods } from '../../shared/api.ts';
import type { SettingValue } from '../../shared/config-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { settingVariables } from '../system/setting-variables.ts';
import { currentProject, requireProject, tellIfIgnored } from './current-project.ts';
import type { Api } from './host.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';

const MAX_SHOWN_LENGTH = 100;

interface Options {
  project?: string | true;
  json?: boolean;
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('show and change settings');
  const reader = (command: Command) =>
    command
      .option('--project <name>', 'the default is the project that holds the current folder')
      .option('--json', 'print JSON');
  const writer = (command: Command) =>
    command.option('--project [name]', "change the project's .reins/config.json instead of your own file");

  reader(config.command('ls', { isDefault: true }))
    .description('list the values that apply here, each with its origin')
    .action(async (options: Options) => list(await read(options), options));

  reader(config.command('get'))
    .description('print one value, or list those under a key')
    .argument('<key>')
    .action(async (key: string, options: Options) => {
      const found = (await read(options)).filter((each) => `${each.key}.`.startsWith(`${key}.`));
      const [first] = found;
      if (!first) throw new ReinsError('not-found', `${key} is not set. "reins config" lists what is.`);
      if (first.key !== key) return list(found, options);
      if (options.json) printJson(first);
      else print(typeof first.value === 'string' ? first.value : JSON.stringify(first.value));
    });

  writer(config.command('set'))
    .description('set a value, given as text or JSON')
    .usage('[options] <key> <value>')
    .argument('[key]', 'such as defaultPolicy or harnesses.<id>.model')
    .argument('[value]')
    .action(async (_key, _value, _options, command: Command) => {
      const {
        words: [key = '', text = ''],
        options,
      } = operands(command, 2);
      const value = jsonOrText(text);
      // "4" is a number for one setting and text for another.
      await write(key, value, options).catch((error) => {
        if (typeof value === 'string') throw error;
        return write(key, text, options).catch(() => Promise.reject(error));
      });
    });

  writer(config.command('unset'))
    .description('remove a value, so that the layer below applies')
    .usage('[options] <key>')
    .argument('[key]')
    .action((_key, _options, command: Command) => {
      const {
        words: [key = ''],
        options,
      } = operands(command, 1);
      return write(key, undefined, options);
    });
}

/** A bare `--project` before the key takes the key for a project's name. This gives it back. */
function operands(command: Command, count: number): { words: string[]; options: Options } {
  const options = command.opts<Options>();
  if (command.args.length === count) return { words: command.args, options };
  if (command.args.length === count - 1 && typeof options.project === 'string')
    return { words: [options.project, ...command.args], options: { project: true } };
  throw new ReinsError('invalid', `Usage: reins config ${command.name()} ${command.usage()}`);
}

function jsonOrText(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}

async function valuesFor(api: Api, project: string | undefined): Promise<SettingValue[]> {
  const { values } = await api.call('settings.resolve', {
    project,
    variables: settingVariables(process.env),
  });
  if (project !== undefined) await tellIfIgnored(api, project);
  return values;
}

const nameIn = ({ project }: Options) => (project === true ? undefined : project);

function read(options: Options): Promise<SettingValue[]> {
  return withLogin(async (api) => valuesFor(api, nameIn(options) ?? (await currentProject(api))));
}

function write(key: string, value: Json | undefined, options: Options): Promise<void> {
  return withLogin(async (api) => {
    const project = options.project ? await requireProject(api, nameIn(options)) : undefined;
    const change = { path: key.split('.'), value, project };
    await api.call('settings.set', change as ApiMethods['settings.set']['params']);
    const now = (await valuesFor(api, project ?? (await currentProject(api)))).find(
      (each) => each.key === key,
    );
    if (value !== undefined && now && !now.origin.includes(project ? 'project' : 'user')) {
      remark(`Saved, but ${key} here is still ${shown(now.value)} (${now.origin}).`);
    }
  });
}

function shown(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text;
}

function list(values: SettingValue[], { json }: Options): void {
  if (json) printJson(values);
  else
    printTable([
      ['KEY', 'ORIGIN', 'VALUE'],
      ...values.map((each) => [each.key, each.origin, shown(each.value)]),
    ]);
}
