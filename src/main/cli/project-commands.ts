import type { Command } from 'commander';
import { formatAddress } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import { fullAddress, requireProject } from './current-project.ts';
import { withAnyHost, withHost } from './host.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable } from './output.ts';
import { confirm } from './questions.ts';

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description('add, list, trust and remove projects');

  project
    .command('add')
    .description("add a folder as a project, and print the project's name")
    .argument('<path>', 'a folder here, or host:path for one reached over ssh')
    .option('--name <name>', "the project's name; the default is the folder's")
    .action(async (path: string, { name }: { name?: string }) => {
      print((await withLogin((api) => api.call('projects.add', { path: fullAddress(path), name }))).name);
    });

  project
    .command('ls')
    .description('list the projects')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { projects } = await withAnyHost((api) => api.call('state.get', {}));
      if (json) printJson(projects);
      else printTable([['NAME', 'PATH'], ...projects.map((each) => [each.name, formatAddress(each)])]);
    });

  project
    .command('trust')
    .description("show a project's .reins/config.json, and let that exact content apply")
    .argument('[name]', 'the default is the project that holds the current folder')
    .option('--yes', 'trust it without asking')
    .option('--revoke', 'take the trust back')
    .action(trust);

  project
    .command('rm')
    .description('take a project with no sessions off the list; its folder is untouched')
    .argument('<name>')
    .action(async (name: string) => {
      await withHost((api) => api.call('projects.remove', { project: name }));
    });
}

function trust(
  name: string | undefined,
  { yes, revoke }: { yes?: boolean; revoke?: boolean },
): Promise<void> {
  return withLogin(async (api) => {
    const project = await requireProject(api, name);
    if (revoke) return void (await api.call('projects.trust', { project, digest: null }));
    const { projectFile: file } = await api.call('settings.resolve', { project });
    if (!file || file.status === 'absent') throw new ReinsError('not-found', `There is no ${file?.path}.`);
    if (file.status === 'invalid') throw new ReinsError('refused', file.notice ?? '');
    print(`${file.path}\n\n${file.content.trimEnd()}\n`);
    if (!yes && file.status !== 'trusted') await confirm('Trust this content?', 'It stays untrusted.');
    await api.call('projects.trust', { project, digest: file.digest });
    print('Trusted, until it changes.');
  });
}
