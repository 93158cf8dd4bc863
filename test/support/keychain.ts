import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { requires } from './requires.ts';
import { until } from './until.ts';

/** A bus that can start nothing by itself, so the only keychain on it is the test's. */
const busConfig = (socket) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** Gives the world a private D-Bus session with no keychain on it. Call it before the host starts. */
export async function startBus(runner, world) {
  requires(runner, 'dbus-daemon', 'gnome-keyring-daemon');
  const socket = join(world.dataFolder, 'bus');
  const config = world.write('bus.conf', busConfig(socket));
  world.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${socket}`;
  spawn('dbus-daemon', ['--nofork', `--config-file=${config}`], { env: world.env, stdio: 'ignore' });
  await until('the bus', () => existsSync(socket));
}

/** Starts a real, unlocked gnome-keyring on that bus, and gives its process. It ends with the world. */
export async function startKeychain(world, isReady) {
  const args = ['--foreground', '--unlock', '--components=secrets'];
  const daemon = spawn('gnome-keyring-daemon', args, { env: world.env, stdio: ['pipe', 'ignore', 'ignore'] });
  daemon.stdin.end('password');
  await until('the keychain', isReady);
  return daemon;
}
