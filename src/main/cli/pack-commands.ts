import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { InstalledPack } from '../../shared/config-api.ts';
import { messageOf } from '../../shared/errors.ts';
import { isGitUrl } from '../../shared/git-url.ts';
import { withAnyHost, withHost } from './host.ts';
import { print, printJson, printTable, remark } from './output.ts';

export function addPackCommands(program: Command): void {
  const pack = program.command('pack').description('install skills and subagents for your agents');

  pack
    .command('add')
    .description("copy a pack's skills/ and agents/ into Reins, and print its name")
    .argument('<source>', 'a folder or a git URL')
    .option('--name <name>', "the default is the folder's or the repository's")
    .action(async (given: string, { name }: { name?: string }) => {
      const source = isGitUrl(given) ? given : resolve(given);
      report(await withHost((api) => api.call('packs.add', { source, name })));
    });

  pack
    .command('ls')
    .description('list the packs')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { packs } = await withAnyHost((api) => api.call('state.get', {}));
      if (json) return printJson(packs);
      printTable([
        ['NAME', 'SKILLS', 'AGENTS', 'SOURCE'],
        ...packs.map(({ name, skills, agents, source }) => [
          name,
          `${skills.length}`,
          `${agents.length}`,
          source,
        ]),
      ]);
    });

  pack
    .command('update')
    .description('copy packs from their sources again; running sessions keep what they have')
    .argument('[names...]', 'the default is all of them')
    .action((given: string[]) =>
      withHost(async (api) => {
        const names =
          given.length > 0 ? given : (await api.call('state.get', {})).packs.map(({ name }) => name);
        for (const name of names) {
          await api.call('packs.update', { name }).then(report, (error) => {
            remark(`reins: "${name}" was not updated. ${messageOf(error)}`);
            process.exitCode = 1;
          });
        }
      }),
    );

  pack
    .command('rm')
    .description('remove a pack; its source is untouched')
    .argument('<name>')
    .action(async (name: string) => {
      await withHost((api) => api.call('packs.remove', { name }));
    });
}

function report({ name, removed }: InstalledPack): void {
  if (removed.length > 0)
    remark(['Front matter that could grant permissions was left out:', ...removed].join('\n  '));
  print(name);
}
