import type { Command } from 'commander';
import { ReinsError } from '../../shared/errors.ts';
import { withAnyHost, withHost } from './host.ts';
import { withLogin } from './login.ts';
import { printJson, printTable } from './output.ts';

export function addRemoteCommands(program: Command): void {
  const hosts = program
    .command('remote')
    .description('list the machines reached over ssh, and connect to them');

  hosts
    .command('ls')
    .description('list the hosts and the state of each connection')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const state = await withAnyHost((api) => api.call('state.get', {}));
      const rows = state.hosts.map(({ name, status, message, problem }) => ({
        name,
        status,
        message: message ?? problem,
      }));
      if (json) printJson(rows);
      else
        printTable([
          ['HOST', 'STATE', ''],
          ...rows.map(({ name, status, message }) => [name, status, message ?? '']),
        ]);
    });

  hosts
    .command('connect')
    .description('log in, and check that sessions can run there')
    .argument('<host>')
    .action((host: string) =>
      withLogin(async (api) => {
        await api.call('hosts.connect', { host });
        const problem = (await api.call('state.get', {})).hosts.find(({ name }) => name === host)?.problem;
        if (problem) throw new ReinsError('refused', problem);
      }),
    );

  hosts
    .command('disconnect')
    .description('close the connection; agents there go on')
    .argument('<host>')
    .action(async (host: string) => {
      await withHost((api) => api.call('hosts.disconnect', { host }));
    });
}
