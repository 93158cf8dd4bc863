import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sweep } from '../retention.ts';
import { Rewinds } from '../rewind.ts';
import { parseStats } from '../stat-files.ts';
import { ancestorsOf } from '../versions.ts';
import { filesIn, rig } from './rig.ts';

const REPOSITORY = `git init -q -b main; echo base >a; printf '.env\n*.log\n' >.gitignore; git add -A; git commit -qm first`;

test('what real repositories hold comes back exactly, and the repository is not touched', async () => {
  const { sh, turn, rewind, files, review } = rig(`${REPOSITORY}
    printf '* text=auto eol=lf\n*.up filter=up\n' >.gitattributes; git config filter.up.clean 'tr a-z A-Z'
    printf 'one\r\ntwo\r\n' >crlf; echo quiet >x.up; printf '\\000\\377' >binary; printf 'caf\\351\n' >"$(printf 'caf\\351')"
    echo odd >"$(printf -- '-a "b"\n*')"; echo run >run; chmod 755 run; echo key >key; chmod 600 key; ln -s a link
    seq 50 >old-name; echo forced >kept.log; git add -f kept.log; mkdir folder; echo in >folder/file
    git init -q ../library; (cd ../library; echo lib >lib; git add -A; git commit -qm lib)
    git -c protocol.file.allow=always submodule -q add ../library sub; git add -A; git commit -qm second
    git switch -qc side; echo side >a; git commit -qam side; git switch -q main; echo main >a; git commit -qam main
    echo stashed >>run; git stash -q; git merge side || true; chmod 755 run; : >.git/index.lock
    printf '#!/bin/sh\n: >hook-ran\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`);
  const repository = () => sh('find .git -type f | sort | xargs cksum');
  const [before, repositoryBefore] = [files(), repository()];
  await turn(`for file in crlf x.up binary caf* ./-a* kept.log sub/lib; do echo more >>"$file"; done
    chmod 644 run key; rm link; ln -s /etc link; mv old-name new-name; rm -r folder; echo file >folder; echo new >sub/new`);
  const after = files();

  expect((await review('turn')).listed).toEqual([
    ...[
      'modified -a "b"\n*',
      'modified binary',
      'modified caf\ufffd',
      'modified crlf',
      'added folder',
      'deleted folder/file',
    ],
    ...[
      'modified kept.log',
      'modified key',
      'modified link',
      'renamed new-name',
      'modified run',
      'modified sub/lib',
    ],
    ...['added sub/new', 'modified x.up'],
  ]);
  await rewind({ turn: 1 });
  expect(files()).toEqual(before);
  await rewind({ undo: null });
  expect(files()).toEqual(after);
  expect(repository()).toBe(repositoryBefore);
});

test('a file that someone else also changed is left alone unless it is chosen', async () => {
  const { sh, turn, begin, other, held, rewind, files } = rig(
    'for name in own between since during; do echo 0 >$name; done',
  );
  await turn('for name in own between since; do echo 1 >$name; done');
  sh('echo user >>between; echo user >only-user');
  const end = await begin();
  sh('echo 2 >own');
  const endOther = await begin(other);
  sh('echo 2 >during');
  await endOther();
  await end();
  sh('echo user >>since');

  expect(Object.keys(await held({ turn: 1 }))).toEqual(['between', 'during', 'since']);
  await rewind({ turn: 2 });
  await rewind({ turn: 1 }, ['since']);
  expect(files()).toEqual({
    ...{ own: '644 0\n', since: '644 0\n' },
    ...{ between: '644 1\nuser\n', during: '644 2\n', 'only-user': '644 user\n' },
  });
  sh('echo later >own');
  await rewind({ undo: null });
  expect(files()).toMatchObject({ own: '644 later\n', since: '644 1\nuser\n' });
});

test('nothing that no checkpoint holds is lost, and no write follows a link', async () => {
  const { sh, home, turn, held, rewind, files, plan } = rig(`${REPOSITORY}
    echo secret >.env; echo 0 >grows; echo 0 >place; mkdir out ../outside; echo 0 >out/file; echo theirs >../outside/file`);
  await turn(`printf '*.log\nout\n' >.gitignore; head -c 10000001 /dev/zero >grows; rm place; mkdir place; echo 1 >place/x.log
    rm -r out; ln -s ../outside out`);
  expect(await held({ turn: 1 })).toEqual({
    '.env': expect.stringContaining('ignored'),
    place: expect.stringContaining('in its place'),
    'out/file': expect.stringContaining('in its place'),
  });
  expect((await plan({ turn: 1 })).notes).toEqual(['No checkpoint holds grows.']);
  await rewind({ turn: 1 }, ['place', 'out/file']);
  expect(sh('wc -c <grows; cat .env place/x.log')).toBe('10000001\nsecret\n1\n');
  expect(files()['.gitignore']).toBe('644 .env\n*.log\n');
  expect(filesIn(`${home}/outside`)).toEqual({ file: '644 theirs\n' });
});

test('a preview that is out of date is refused', async () => {
  const { sh, turn, plan, checkpoints, session, files } = rig();
  await turn('echo 1 >a');
  const { digest } = await plan({ turn: 1 });
  sh('echo user >a');
  await expect(new Rewinds(checkpoints()).apply(session, { turn: 1 }, digest, [])).rejects.toThrow(
    'since the preview',
  );
  expect(files()).toEqual({ a: '644 user\n' });
  await expect(plan({ turn: 2 })).rejects.toThrow('There is no turn 2');
});

test('a project in a part of a repository follows its ignore rules', async () => {
  const { turn, review } = rig(REPOSITORY, 'app');
  await turn('echo 1 | tee a app/b app/.env');
  expect((await review('session')).listed).toEqual(['added b']);
  expect((await review('base')).listed).toEqual(['added b']);
});

test('old checkpoints go, and the rest survive the collection', async () => {
  const { sh, turn, rewind, files, checkpoints, parts, machine, plan, home, session } = rig('echo 0 >a');
  for (const content of [1, 2]) await turn(`echo ${content} >a`);
  const [first] = checkpoints().spans.of(session.id);
  checkpoints().spans.save(first, { startedAt: 0 });
  sh('mkdir ../state/checkpoints/gone; find ../state -exec touch -d "3 days ago" {} +');
  await sweep(checkpoints(), parts, machine, Date.now());
  expect(readdirSync(`${home}/state/checkpoints`)).toEqual(['p']);
  expect(() => sh(`git --git-dir=../state/checkpoints/p cat-file -e ${first.start}`)).toThrow();
  await expect(plan({ turn: 1 })).rejects.toThrow('too old');
  await rewind({ turn: 2 });
  expect(files()).toEqual({ a: '644 1\n' });
});

const name = fc.constantFrom('a', 'b', 'a/b', 'a/b/c', 'd/e', '-f', 'g h', 'i\nj', 'k\xe9', '*');
const edits = fc.array(
  fc.record({
    key: name,
    action: fc.constantFrom('write', 'write', 'delete', 'link', 'chmod'),
    content: fc.constantFrom('', 'x\n', 'y\r\n', '\0\xff'),
    mode: fc.constantFrom(0o644, 0o755, 0o600, 0o444),
  }),
  { minLength: 1, maxLength: 6 },
);

function edit(root, { key, action, content, mode }) {
  const at = (path) => Buffer.from(`${root}/${path}`, 'latin1');
  const statOf = (path) => lstatSync(at(path), { throwIfNoEntry: false });
  for (const above of ancestorsOf(key)) {
    if (statOf(above)?.isDirectory()) continue;
    rmSync(at(above), { force: true });
    mkdirSync(at(above));
  }
  if (action === 'chmod') return statOf(key)?.isFile() && chmodSync(at(key), mode);
  rmSync(at(key), { force: true, recursive: true });
  if (action === 'link') symlinkSync('../d', at(key));
  if (action === 'write') writeFileSync(at(key), content, { encoding: 'latin1', mode });
}

test('after any edits a rewind is exact, and its undo loses nothing, wherever it was cut short', {
  timeout: 120_000,
}, async () => {
  const cut = fc.constantFrom('not', 'before', 'midway', 'after');
  await fc.assert(
    fc.asyncProperty(
      fc.array(edits, { minLength: 2, maxLength: 4 }),
      fc.nat(),
      cut,
      async ([first, ...turns], pick, where) => {
        const { root, begin, rewind, files, machine, restart, sh, home } = rig();
        for (const each of first) edit(root, each);
        const states = [];
        for (const turn of turns) {
          states.push(files());
          const end = await begin();
          for (const each of turn) edit(root, each);
          await end();
        }
        const [last, index] = [files(), pick % turns.length];

        // The real git is killed after its first write to the folder.
        sh(`mkdir ../bin; cat >../bin/git <<'END'
#!/bin/sh
exec strace -qqo /dev/null -e inject=write,symlink:signal=KILL:when=2 /usr/bin/git "$@"
END
chmod +x ../bin/git`);
        const run = machine.run.bind(machine);
        let wasCut = false;
        machine.run = async (argv, options) => {
          if (where === 'not' || wasCut || !argv.join().includes('read-tree -m -u'))
            return run(argv, options);
          wasCut = true;
          const PATH = where === 'midway' ? `${home}/bin:/usr/bin:/bin` : options.env.PATH;
          if (where !== 'before') await run(argv, { ...options, env: { ...options.env, PATH } });
          throw new Error('killed');
        };
        const count = await rewind({ turn: index + 1 }).catch((error) =>
          expect(error.message).toBe('killed'),
        );
        if (!wasCut || where === 'after') expect(files()).toEqual(states[index]);
        if (count === 0) return;
        restart();
        await rewind({ undo: null });
        expect(files()).toEqual(last);
      },
    ),
    { seed: 7, numRuns: 25, endOnFailure: true },
  );
});

test('the output of stat is read whatever the names are, and whichever have gone', async () => {
  const key = fc.string({ unit: fc.constantFrom('a', '\n', ' ', '1'), minLength: 1 });
  await fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(key, fc.boolean()), { selector: ([key]) => key }), (files) => {
      const there = files.flatMap(([key, exists], size) =>
        exists ? [[key, { size, mode: 0o100644, uid: 5 }]] : [],
      );
      const output = there.map(([key, { size }]) => `${size} 81a4 5 ./${key}\n`).join('');
      expect([
        ...parseStats(
          output,
          files.map(([key]) => key),
        ),
      ]).toEqual(there);
    }),
    { seed: 7 },
  );
});
