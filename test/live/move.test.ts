import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { filesIn } from '../../src/main/checkpoints/__tests__/rig.ts';
import { killHard } from '../integration/fake-agent/index.ts';
import { cases } from '../support/breadth.ts';
import { startRemote } from '../support/sshd.ts';
import { until } from '../support/until.ts';
import { test } from '../support/vitest.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { converse, resume, say } from './agents.ts';

const DIRTY = `echo unpushed >b; mkdir folder; echo in >folder/file; ln -s /etc link; git add -A; git commit -qm unpushed
echo staged >>a.txt; git add a.txt; printf 'more\\r\\n' >>a.txt; rm -r b folder link; echo file >folder
mkdir link; printf '\\000\\377' >'link/-odd name é'; echo run >run; chmod 750 run`;

/** A dirty checkout here, and a clone of its first commit on a host, with work of its own. */
async function twoClones(world, skip) {
  const remote = await startRemote({ skip }, world);
  const sh = shIn(world, world.project);
  sh(`${FIRST_COMMIT}; git bundle create -q '${remote.local('first.bundle')}' main; ${DIRTY}`);
  remote.sh('cd project; git pull -q ../first.bundle main; echo theirs >a.txt');
  await world.reins('project', 'add', remote.address, '--name=far');
  return { remote, sh };
}

const work = (folder) => ({ ...filesIn(folder), '.env': undefined });

test.for(cases(['claude'], ['codex', 'pi']))(
  '%s moves to a host and back, with its work and its conversation',
  async (cli, { world, skip }) => {
    const { reins } = world;
    const { remote, sh } = await twoClones(world, skip);
    const id = await converse(world, cli, 'codeword amber');
    const { pid, nativeId } = await reins.session(id);
    const state = 'git rev-parse HEAD; git status --short';
    const [files, status] = [work(world.project), sh(state)];

    await reins('move', id, 'far');
    expect(existsSync(`/proc/${pid}`)).toBe(false);
    const far = await reins.session(id);
    expect(far).toMatchObject({ host: 'box', project: 'far', nativeId });
    expect(work(remote.local(far.cwd))).toEqual(files);
    expect(remote.sh(`cd "$1"; ${state}`, far.cwd)).toBe(status);
    expect(remote.sh('cat project/a.txt')).toBe('theirs');
    expect([work(world.project), sh(state)]).toEqual([files, status]);
    await reins.wait(id, 'idle');
    expect(await say(world, id, 'birch')).toEqual(['codeword amber', 'birch']);
    expect(JSON.parse(await reins('history', 'amber', '--json'))).toMatchObject([{ host: 'box' }]);

    remote.sh('echo far >"$1/far"', far.cwd);
    await reins('move', id, 'project');
    await reins.wait(id, 'idle');
    expect(work((await reins.session(id)).cwd)).toEqual({ ...files, far: '644 far\n' });
    expect(await say(world, id, 'coral')).toEqual(['codeword amber', 'birch', 'coral']);
  },
);

test('a move that is refused or cut short leaves the source usable', async ({ world, skip }) => {
  const { reins } = world;
  const { remote } = await twoClones(world, skip);
  const id = await converse(world, 'claude', 'codeword amber');
  const files = filesIn(world.project);
  remote.sh(
    'git init -q other; cd other; git -c user.name=a -c user.email=a commit -q --allow-empty -m other',
  );
  await reins('project', 'add', `box:${remote.home}/other`);
  await expect(reins('move', id, 'other')).rejects.toThrow('not the same repository');

  // The destination's set-up holds the move up after the files have been copied.
  remote.write('project/.reins/config.json', { worktrees: { setup: ['touch ~/begun; sleep 100'] } });
  await reins('project', 'trust', 'far', '--yes');
  async function interruptedBy(fault) {
    const moving = reins.attempt('move', id, 'far');
    await until('the set-up', () => existsSync(remote.local('begun')));
    remote.sh('rm begun');
    await fault();
    const { code, stderr } = await moving;
    expect(code).toBe(1);
    return stderr;
  }
  expect(await interruptedBy(() => remote.proxy.cut())).toContain('goes on where it was');
  remote.proxy.restore();
  await reins.wait(id, 'idle');
  await interruptedBy(async () => killHard((await reins.status()).pid));
  await resume(world, id);
  expect(await reins.session(id)).toMatchObject({ host: null, cwd: world.project });
  expect(await say(world, id, 'birch')).toEqual(['codeword amber', 'birch']);
  expect(filesIn(world.project)).toEqual(files);
});
