import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { parseAddress } from '../../shared/address.ts';
import { isDisconnection, ReinsError } from '../../shared/errors.ts';
import { type HostClient, quitHost } from '../system/host-client.ts';
import { outsideAnySession } from '../system/session-env.ts';
import { fullAddress } from './current-project.ts';
import { findDesktopRuntime } from './desktop-runtime.ts';
import { anyHost, runningHost, withAnyHost, withHost } from './host.ts';
import { withLogin } from './login.ts';
import { print, printJson, printTable, remark } from './output.ts';
import { becomeProcess, hostCommand, ROOT } from './runtime.ts';

const LOOPBACK = '127.0.0.1';
const OPEN_LIMIT_MS = 30_000;
const POLL_MS = 50;

export function addHostCommands(program: Command): void {
  program
    .argument('[path]', 'a folder, or host:path, to add as a project and start in')
    .option('--foreground', 'keep the app in this terminal, or serve it to a browser if it cannot open')
    .action(openApp);

  program
    .command('serve')
    .description('run without a window, and print the address for a browser')
    .option('--port <number>', 'the port to listen on; 0 takes a free one', parsePort, 0)
    .option('--host <address>', 'the address to listen on', LOOPBACK)
    .option('--revoke', 'disconnect every browser from the running Reins, and print its new address')
    .action(async ({ port, host, revoke }: { port: number; host: string; revoke?: boolean }) => {
      if (revoke) return print((await withHost((api) => api.call('web.revoke', {}))).url);
      if (![LOOPBACK, '::1', 'localhost'].includes(host)) {
        remark('This connection is not encrypted, and its token gives a shell. Prefer an ssh tunnel.');
      }
      becomeProcess(hostCommand(String(port), host));
    });

  program
    .command('status')
    .description("show the host's and the keepers' process ids")
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const status = await withAnyHost((api) => api.call('host.status', {}));
      if (json) return printJson(status);
      printTable([
        ['Host', `${status.pid} (${status.kind})`],
        ['Keepers', status.keeperPids.join(', ') || 'none'],
        ['Data', status.home],
      ]);
    });

  program
    .command('quit')
    .description('quit Reins; agents go on')
    .option('--stop-all', 'stop every session first')
    .action(async ({ stopAll = false }: { stopAll?: boolean }) => {
      const host = stopAll ? await anyHost() : await runningHost();
      if (host) await quitHost(host, stopAll);
    });
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

async function desktopHost(): Promise<HostClient | undefined> {
  const host = await runningHost();
  const status = await host?.rpc.call('host.status', {}).catch((error) => {
    if (!isDisconnection(error)) throw error;
  });
  if (status?.kind === 'desktop') return host;
  host?.socket.end();
  return undefined;
}

async function openApp(path: string | undefined, { foreground }: { foreground?: boolean }): Promise<void> {
  let desktop = await desktopHost();
  const runtime = desktop ? undefined : findDesktopRuntime(ROOT);
  const project = path === undefined ? undefined : await projectAt(path);

  if (runtime && 'unavailable' in runtime) {
    if (!foreground)
      throw new ReinsError('refused', `${runtime.unavailable} "reins serve" works in a browser.`);
    remark(`${runtime.unavailable} Serving the app to a browser instead.`);
    return becomeProcess(hostCommand('0', LOOPBACK));
  }
  if (runtime) {
    const args = [...runtime.args, ...(project ? [`--project=${project}`] : [])];
    if (foreground) return becomeProcess({ command: runtime.command, args });
    const app = spawn(runtime.command, args, {
      env: outsideAnySession(process.env),
      detached: true,
      stdio: 'ignore',
    });
    app.unref();
    const deadline = Date.now() + OPEN_LIMIT_MS;
    while (!desktop) {
      if (app.exitCode || app.signalCode || Date.now() > deadline) {
        throw new ReinsError('refused', 'The app did not open. "reins --foreground" shows why.');
      }
      await sleep(POLL_MS);
      desktop = await desktopHost();
    }
  } else {
    await desktop?.rpc.call('desktop.show', { project });
  }
  desktop?.socket.end();
}

async function projectAt(typed: string): Promise<string> {
  const path = fullAddress(typed);
  if (parseAddress(path).host === null && !existsSync(path))
    throw new ReinsError('invalid', `"${typed}" is neither a command nor a folder. See "reins --help".`);
  return withLogin(
    async (api) =>
      ((await api.call('projects.find', { path })) ?? (await api.call('projects.add', { path }))).id,
  );
}
