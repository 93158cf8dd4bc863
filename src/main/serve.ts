import { messageOf } from '../shared/errors.ts';
import { startHost } from './compose.ts';
import { locateDataFolder } from './system/data-folder.ts';
import { connectToHost } from './system/host-client.ts';

/*
 * The windowless host. `serve.cjs <port> <address>` is `reins serve`. With no arguments it opens no port,
 * and is what a command starts when it finds no host. Either way it prints one line once it is ready.
 */

async function main([port, address]: string[]): Promise<void> {
  const data = locateDataFolder();
  const web = address === undefined ? undefined : { port: Number(port), host: address };
  const host = await startHost({ data, takeOver: web !== undefined, exit: () => process.exit(0) });
  if (host)
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void host.quit(false));
  if (!web) return console.log('ready');

  if (host) return console.log(`Reins is at ${await host.web.start(web.port, web.host)}`);
  const desktop = await connectToHost(data);
  if (!desktop) throw new Error('The desktop app closed just now. Try again.');
  console.log(`The desktop app is serving Reins at ${(await desktop.rpc.call('web.start', web)).url}`);
  desktop.socket.end();
}

main(process.argv.slice(2)).catch((error) => {
  console.error(messageOf(error));
  process.exit(1);
});
