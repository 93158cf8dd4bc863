import { resolve } from 'node:path';
import type { Command } from 'commander';
import { withAnyHost, withHost } from './host.ts';
import { print, printJson, printTable } from './output.ts';

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description('add, list and remove projects');

  project
    .command('add')
    .description("add a folder as a project, and print the project's name")
    .argument('<path>')
    .option('--name <name>', "the project's name; the default is the folder's")
    .action(async (path: string, { name }: { name?: string }) => {
      print((await withHost((api) => api.call('projects.add', { path: resolve(path), name }))).name);
    });

  project
    .command('ls')
    .description('list the projects')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { projects } = await withAnyHost((api) => api.call('state.get', {}));
      if (json) printJson(projects);
      else printTable([['NAME', 'PATH'], ...projects.map(({ name, path }) => [name, path])]);
    });

  project
    .command('rm')
    .description('take a project with no sessions off the list; its folder is untouched')
    .argument('<name>')
    .action(async (name: string) => {
      await withHost((api) => api.call('projects.remove', { project: name }));
    });
}
