import { execFileSync } from 'node:child_process';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { LocalMachine } from '../../machines/local-machine.ts';
import { Store } from '../../store/store.ts';
import { locateDataFolder } from '../../system/data-folder.ts';
import { Signal } from '../../system/signal.ts';
import { Checkpoints } from '../checkpoints.ts';
import { Reviewing } from '../review.ts';
import { Rewinds } from '../rewind.ts';
import { rangeOf } from '../scopes.ts';

/** Every file and link below a folder, but for git's own, with its permissions and bytes. */
export function filesIn(folder, above = '') {
  const at = (name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(above + name, 'latin1')]);
  const names = readdirSync(at(''), { encoding: 'latin1' }).filter((name) => name !== '.git');
  return Object.fromEntries(
    names.flatMap((name) => {
      const stat = lstatSync(at(name));
      if (stat.isDirectory()) return Object.entries(filesIn(folder, `${above}${name}/`));
      const what = stat.isSymbolicLink()
        ? `→ ${readlinkSync(at(name))}`
        : `${(stat.mode & 0o777).toString(8)} ${readFileSync(at(name), 'latin1')}`;
      return [[above + name, what]];
    }),
  );
}

/** Real checkpoints of a scratch folder, for sessions whose turns are lines of `sh`. */
export function rig(setUp = '', projectFolder = '') {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'reins-checkpoints-')));
  const top = join(home, 'project');
  const root = join(top, projectFolder);
  mkdirSync(root, { recursive: true });
  const identity = { GIT_AUTHOR_NAME: 'a', GIT_COMMITTER_NAME: 'a', EMAIL: 'a@example.com' };
  const env = { HOME: home, PATH: '/usr/bin:/bin', SHELL: '/bin/sh', ...identity };
  const sh = (script) =>
    execFileSync('/bin/sh', ['-ec', script], { cwd: top, env, stdio: 'pipe' }).toString();
  sh(setUp);

  const machine = new LocalMachine(env);
  machine.login.state = { status: 'ready' };
  const store = new Store(locateDataFolder({ REINS_HOME: home }));
  onTestFinished(() => {
    store.close();
    rmSync(home, { recursive: true, force: true });
  });
  const project = { id: 'p', name: 'p', host: null, path: root };
  store.saveProject(project);
  const [session, other] = ['one', 'two'].map((id) => {
    const record = { id, projectId: 'p', cwd: root, launch: {} };
    store.saveSession(record, false);
    return { id, record, machine, activity: 'idle' };
  });
  const parts = {
    store,
    machines: { reach: async () => machine },
    projects: {
      all: () => [project],
      get: () => project,
      rootAround: () => project.path,
      worktrees: { around() {}, requireUsable() {} },
    },
    sessions: { all: () => [session, other], removed: new Signal() },
    stateFolder: () => join(home, 'state'),
  };
  let checkpoints = new Checkpoints(parts);
  const now = async () => (await (await checkpoints.folderOf(session)).now()).id;

  /** Gives the function that ends the turn. */
  async function begin(who = session) {
    const turn = (checkpoints.lastTurn(who)?.turn ?? 0) + 1;
    const span = checkpoints.draft(who, { kind: 'turn', turn, words: '', start: await now() });
    checkpoints.spans.save(span);
    return async () => {
      const end = await now();
      const overlaps = checkpoints.contest(span, end);
      checkpoints.spans.save(span, { end, endedAt: Date.now(), contested: [...span.contested, ...overlaps] });
    };
  }

  const plan = (target) => new Rewinds(checkpoints).plan(session, target);
  return {
    ...{ home, root, sh, machine, parts, session, other, begin, plan },
    checkpoints: () => checkpoints,
    files: () => filesIn(root),
    restart() {
      checkpoints = new Checkpoints(parts);
    },
    async turn(script) {
      const end = await begin();
      sh(script);
      await end();
    },
    async rewind(target, chosen = []) {
      return new Rewinds(checkpoints).apply(session, target, (await plan(target)).digest, chosen);
    },
    held: async (target) =>
      Object.fromEntries(
        (await plan(target)).files.flatMap(({ path, held }) => (held ? [[path, held]] : [])),
      ),
    async review(scope, turn) {
      const range = await rangeOf({ ...parts, checkpoints }, session, { scope, turn });
      const review = new Reviewing(checkpoints, session, await checkpoints.folderOf(session), range);
      const files = await review.files();
      return Object.assign(review, {
        listed: files.flatMap(({ status, path, kept }) => (kept ? [] : `${status} ${path}`)),
      });
    },
  };
}
