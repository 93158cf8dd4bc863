import { LocalMachine } from '../../src/main/machines/local-machine.ts';
import { Machines } from '../../src/main/machines/machines.ts';

/** The machines that a host in this world would have, in the test's own process. */
export async function openMachines(world) {
  const machines = new Machines(new LocalMachine(world.env), world.dataFolder);
  await machines.local.login.refresh();
  world.onDispose(() => machines.close(false));
  return machines;
}
