// Usage: node test/soak/main.ts --help. Needs a build, and root on Linux.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { program } from 'commander';
import { audit } from './audit.ts';
import { injectFaults } from './faults.ts';
import { seeded } from './random.ts';
import { createRig } from './rig.ts';
import { Workload } from './workload.ts';

const INSIDE = 'REINS_SOAK_INSIDE';

const whole = (text) =>
  /^\d+$/.test(text) ? Number(text) : program.error(`"${text}" is not a whole number.`);
const { seed, sessions, faults } = program
  .name('npm run soak --')
  .option(
    '--seed <number>',
    'repeats the choices of an earlier run, though not its timing',
    whole,
    randomInt(1e6),
  )
  .option('--sessions <count>', 'a third of them are on a remote host', whole, 30)
  .option('--faults <count>', 'how many', whole, 210)
  .parse()
  .opts();

if (process.getuid() !== 0) program.error('The fault run needs root, for an sshd and a disk of its own.');
if (!process.env[INSIDE]) {
  const words = ['--mount', 'xvfb-run', '--auto-servernum', '--server-num=500', ...process.argv];
  process.exit(
    spawnSync('unshare', words, { env: { ...process.env, [INSIDE]: '1' }, stdio: 'inherit' }).status ?? 1,
  );
}

console.log(`Seed ${seed}`);
const rig = await createRig();
try {
  const workload = new Workload(rig, seeded(seed + 1));
  await workload.start(sessions);
  const injected = await injectFaults(rig, seeded(seed), faults);
  await workload.finish();
  const { figures, problems } = await audit(rig, workload);
  for (const [name, count] of Object.entries({ ...injected, ...figures })) console.log(`${name}: ${count}`);
  for (const [name, found] of Object.entries(problems)) console.log(`${name}: ${found.length}`, ...found);
  process.exitCode = Object.values(problems).flat().length > 0 ? 1 : 0;
} catch (error) {
  console.error(error, `\n${await rig.describe()}`);
  process.exitCode = 1;
}
await rig.dispose();
process.exit();
