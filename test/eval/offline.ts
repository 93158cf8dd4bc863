import { join } from 'node:path';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';

export const SUITE = join(import.meta.dirname, 'suite.jsonc');

/** A model that writes `greet.sh` at once, mends `sum.sh` once it has seen it fail, and never sorts the fruit. */
function reply({ prompt, toolResult }) {
  const command = prompt.includes('greet.sh')
    ? `echo 'echo "Hello, $1"' >greet.sh`
    : prompt.includes('2 and 3 gave -1') && "echo 'echo $(($1 + $2))' >sum.sh";
  return command && toolResult === undefined ? { shell: command } : { text: 'Done, and it works.' };
}

/** Gives the world a project and a model for the suite. */
export async function prepareEval(world) {
  shIn(world, world.project)(FIRST_COMMIT);
  world.model.follow(reply);
  await world.reins('project', 'add', '.');
}
