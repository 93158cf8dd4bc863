// Usage: npm run eval [-- harnesses]. Runs the suite with the real CLIs against the mock model, in a scratch home.
import { createWorld } from '../support/world.ts';
import { prepareEval, SUITE } from './offline.ts';

const world = await createWorld();
try {
  await prepareEval(world);
  const harnesses = process.argv[2] ?? 'pi,opencode';
  const { stdout, stderr } = await world.reins.attempt(
    'eval',
    SUITE,
    `--harness=${harnesses}`,
    '--policy=unrestricted',
  );
  console.log(`${stderr}\n${stdout}`);
  process.exitCode = stdout === '' ? 1 : 0;
} finally {
  await world.dispose();
}
