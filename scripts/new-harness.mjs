// Usage: node scripts/new-harness.mjs <id>
import { HARNESS_REGISTRATIONS } from '../src/main/harness/registry.ts';
import { Failure, ROOT, run } from './command.mjs';
import { scaffold } from './scaffold.mjs';

try {
  const [id, ...rest] = process.argv.slice(2);
  if (id === undefined || rest.length > 0) throw new Failure('Usage: npm run harness:new <id>', 2);
  const profiles = HARNESS_REGISTRATIONS.flatMap((harness) => harness.profiles.map((profile) => profile.id));
  const [folder, roster] = scaffold(ROOT, id, profiles);
  await run(['biome', 'check', '--write', folder, roster]);
  // The first run of the conformance suite records the golden launches in the new folder.
  await run(['vitest', 'run', '--project=unit', 'conformance', `--testNamePattern=^${id} `, '--update']);
  console.log(
    `Wrote src/main/harness/${id} and added it to the roster. Go on with docs/harness-authoring.md, and run "npm run docs".`,
  );
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  if (error.message) console.error(error.message);
  process.exitCode = error.exitCode;
}
