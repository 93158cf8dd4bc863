import { expect } from 'vitest';
import { filesIn } from '../../src/main/checkpoints/__tests__/rig.ts';
import { cases } from '../support/breadth.ts';
import { ask } from '../support/mock-model/script.ts';
import { startRemote } from '../support/sshd.ts';
import { test } from '../support/vitest.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { approveUntil, requestsFor } from './agents.ts';
import { press } from './keyboard.ts';

const PATCH = '*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+first\n*** End Patch';

/** Each CLI's own way to edit a file, without a shell. */
const EDIT = {
  claude: (folder) => ask.tool('Write', { file_path: `${folder}/written.txt`, content: 'first\n' }),
  codex: () => ask.tool('apply_patch', PATCH),
};
const EDITED = { claude: 'added written.txt', codex: 'modified a.txt' };

async function placeFor(where, world, skip) {
  if (where === 'here')
    return { address: '.', folder: world.project, local: world.project, sh: shIn(world, world.project) };
  const remote = await startRemote({ skip }, world);
  const sh = (script) => remote.sh(`set -e; cd project; ${script}`);
  return { address: remote.address, folder: remote.project, local: remote.local('project'), sh };
}

test.for(
  cases(
    [
      ['claude', 'here'],
      ['codex', 'over SSH'],
    ],
    [
      ['codex', 'here'],
      ['claude', 'over SSH'],
    ],
  ),
)(
  '%s, %s: each turn shows only its own changes, and a rewind is exact',
  async ([cli, where], { world, skip }) => {
    const { reins } = world;
    const { address, folder, local, sh } = await placeFor(where, world, skip);
    sh(
      `${FIRST_COMMIT}; printf 'a\\r\\n' >private; chmod 600 private; echo stashed >>a.txt; git stash -q; git add private`,
    );
    await reins('project', 'add', address, '--name=p');
    const repository = () => sh('git for-each-ref; git stash list; git ls-files --stage');
    const states = [filesIn(local)];
    const untouched = repository();

    async function turnEnds(id, text) {
      await approveUntil(world, () => requestsFor(world, text).at(-1)?.toolResult !== undefined);
      await reins.wait(id, 'idle');
      states.push(filesIn(local));
    }

    // One prompt on the command line, one sent and one typed.
    const id = await reins.run(cli, '--project=p', `--prompt=${EDIT[cli](folder)}`);
    await turnEnds(id, 'mock:tool');
    await reins.send(id, ask.shell('echo made >made.sh; chmod 755 made.sh private'));
    await turnEnds(id, 'made.sh');
    expect(repository()).toBe(untouched);
    sh('echo mine >mine');
    await press(world, id, ask.shell('rm .gitignore; git commit -qam committed'));
    await expect.poll(() => reins.read(id)).toContain('-qam committed');
    await new Promise((resolve) => setTimeout(resolve, 500));
    await press(world, id, '\r');
    await turnEnds(id, 'committed');

    const listed = async (...flags) =>
      JSON.parse(await reins('diff', id, '--json', ...flags)).files.map(
        ({ status, path }) => `${status} ${path}`,
      );
    expect(await listed('--turn=1')).toEqual([EDITED[cli]]);
    expect(await listed('--turn=2')).toEqual(['added made.sh', 'modified private']);
    expect(await listed('--turn')).toEqual(['added .env', 'deleted .gitignore']);
    expect(await reins('diff', id)).toContain('+++ b/made.sh\n@@ -0,0 +1 @@\n+made');

    const committed = repository();
    const mine = { mine: '644 mine\n' };
    expect(await reins.attempt('rewind', id, '1')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Delete +made\.sh.*Leave alone +\.env.*restores files and nothing else/s),
    });
    expect(filesIn(local)).toEqual(states[3]);
    for (const turn of [3, 2, 1]) {
      await reins('rewind', id, String(turn), '--yes');
      expect(filesIn(local)).toEqual({ ...states[turn - 1], ...mine });
    }
    for (const turn of [1, 2, 3]) {
      await reins('rewind', id, '--undo', '--yes');
      expect(filesIn(local)).toEqual({ ...states[turn], ...mine });
    }
    expect(repository()).toBe(committed);
  },
);
