import { hash, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { isDisconnection } from '../../shared/errors.ts';
import type { KeeperPool } from '../keepers/keeper-pool.ts';
import { runScript } from '../machines/machine.ts';
import type { RemoteMachine } from '../machines/remote-machine.ts';

/** Below the ports that systems hand out by themselves. */
const PORTS = [20_000, 32_000] as const;
const MAX_CONNECTIONS = 256;

/**
 * An sshd that has not noticed the end of its connection keeps the port, for hours. This ends the one that was
 * noted in the file `$1`, if it is still that very process, and notes the present one.
 */
const REPLACE_SERVER = `exec 2>/dev/null
describe() { LC_ALL=C TZ=UTC ps -o pid= -o lstart= -o comm= -p "$1"; }
pid=$$
while pid=$(($(ps -o ppid= -p $pid) + 0)) && [ $pid -gt 1 ]; do
  case $(describe $pid) in *sshd*) break ;; esac
done
[ $pid -gt 1 ] || exit 0
if read -r old _ <"$1" && [ "$old" != $pid ] && [ "$(describe "$old")" = "$(cat "$1")" ] && kill "$old"; then
  for try in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$old" || break; sleep 0.05; done
fi
umask 077
mkdir -p "\${1%/*}" && describe $pid >"$1"`;

/** The reverse forwards by which agents on hosts reach the MCP server. */
export class ToolTunnels {
  readonly #keepers: KeeperPool;
  readonly #socket: string;
  readonly #open = new Map<string, Promise<number>>();
  #listening: Promise<unknown> | undefined;

  constructor(keepers: KeeperPool, sockets: string) {
    this.#keepers = keepers;
    this.#socket = join(sockets, 'tools.sock');
  }

  /** Gives the port on the host. It is `inUse`, if agents there have been given one, since they keep it for life. */
  open(machine: RemoteMachine, root: string, inUse: number | undefined): Promise<number> {
    const known = this.#open.get(machine.host);
    if (known) return known;
    const opening = this.#forward(machine, root, inUse);
    this.#open.set(machine.host, opening);
    opening.catch(() => this.#open.get(machine.host) === opening && this.forget(machine.host));
    return opening;
  }

  forget(host: string): void {
    this.#open.delete(host);
  }

  async #forward(machine: RemoteMachine, root: string, inUse: number | undefined): Promise<number> {
    this.#listening ??= this.#listen();
    const note = join(root, `sshd-${hash('sha256', machine.host).slice(0, 12)}`);
    await Promise.all([this.#listening, runScript(machine, REPLACE_SERVER, [note])]);
    const forward = async (port: number) => {
      await machine.link.forward(`127.0.0.1:${port}:${this.#socket}`);
      return port;
    };
    if (inUse !== undefined) return forward(inUse);
    return forward(randomInt(...PORTS)).catch((error) => {
      if (isDisconnection(error)) throw error;
      return forward(randomInt(...PORTS));
    });
  }

  /** A forward cannot be pointed elsewhere, and keepers come and go, so it leads here. */
  #listen(): Promise<unknown> {
    const server = createServer(async (agent) => {
      agent.on('error', () => {});
      const keeper = await this.#keepers.current().catch(() => undefined);
      if (!keeper) return agent.destroy();
      const { port, hostname } = new URL(keeper.callbackUrl);
      pipeline(agent, connect(Number(port), hostname), agent, () => {});
    });
    server.maxConnections = MAX_CONNECTIONS;
    rmSync(this.#socket, { force: true });
    return once(server.listen(this.#socket).unref(), 'listening');
  }
}
