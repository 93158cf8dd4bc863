import { spawn } from 'node:child_process';
import { expect } from 'vitest';
import { addCheckedProject, checksOf, WORD_CHECK, writeChecks } from '../support/checks.ts';
import { reports } from '../support/inbox.ts';
import { REINS } from '../support/paths.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { killHard, test } from './fake-agent/index.ts';

/** An agent in the middle of a turn, in a project with checks. `edit` gives what it is told after a command. */
async function atWork(world, launch, settings, before = ':') {
  const sh = shIn(world, world.project);
  await addCheckedProject(world, settings);
  sh(before);
  const agent = await launch();
  await agent.behave('hold');
  await world.reins.send(agent.id, 'work');
  async function edit(command) {
    sh(command);
    return (await agent.review('PostToolUse'))?.hookSpecificOutput.additionalContext;
  }
  return { agent, edit, sh };
}

test('an agent is told only what it has introduced, once, and is held until the rounds are over', async ({
  world,
  launch,
}) => {
  const before =
    "printf 'BAD\\nBAD old\\n' >é.txt; seq 20 >moved.txt; echo BAD >>moved.txt; echo BAD >untouched.txt";
  const { agent, edit } = await atWork(world, launch, { checkMode: 'block', checkRounds: 2 }, before);

  expect(await edit("mv moved.txt new-name.txt; printf 'fine\\nBAD\\nBAD old\\n' >é.txt")).toBeUndefined();
  expect(await edit("printf 'ODD\\nfine\\nBAD\\nBAD old\\nBAD\\n' >é.txt; echo BAD >-rf.txt")).toBe(
    `Reins ran this project's checks. Your changes have introduced 3 findings:
- error -rf.txt:1 (lint: word): Found BAD
- error é.txt:5 (lint: word): Found BAD
- warning é.txt:1 (lint: word): Found ODD
Fix these as part of your work.`,
  );
  expect(await edit('rm ./-rf.txt')).toBeUndefined();
  expect(await checksOf(world, agent.id)).toMatchObject({
    open: { length: 2 },
    fixed: [{ path: '-rf.txt' }],
  });

  expect(await agent.review('Stop')).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/1 finding:.*round 1 of 2/s),
  });
  expect((await agent.review('Stop')).reason).toContain('round 2 of 2');
  expect(await agent.review('Stop')).toBeNull();
  await agent.report('done');
  await world.reins.wait(agent.id, 'idle');
  expect(await reports(world)).toMatchObject([{ title: '1 finding left after 2 rounds' }]);

  // What an earlier turn has introduced stays the session's, through a crash too.
  await killHard((await world.reins.status()).pid);
  await world.reins.send(agent.id, 'go on');
  expect(await edit('echo more >>é.txt')).toBeUndefined();
  expect((await agent.review('Stop')).reason).toMatch(/é.txt:5.*round 1 of 2/s);
  await edit('sed -i 5d é.txt');
  expect(await agent.review('Stop')).toBeNull();
  expect((await agent.seen()).prompts).toEqual(['work', 'go on']);
});

test('observe records and sends nothing, until the user hands a finding on', async ({ world, launch }) => {
  const { reins } = world;
  const { agent, edit } = await atWork(world, launch, { checkMode: 'block' });
  expect(await reins('checks', 'mode', 'observe')).toBe('observe');
  expect(await edit('echo BAD >a.txt; echo ODD >b.txt')).toBeUndefined();
  await expect.poll(async () => (await agent.session()).findings).toBe(2);
  expect(await agent.review('Stop')).toBeNull();
  await agent.behave('answer');
  await agent.report('done');
  await reins.wait(agent.id, 'idle');

  await reins('checks', 'send', agent.id, (await checksOf(world, agent.id)).open[1].id);
  await reins('checks', 'send', agent.id, '--file=c.ts', '--line=4', '--message=$(rm x)\nunused');
  expect((await agent.seen()).prompts).toEqual([
    'work',
    'Fix 1 finding in this project:\n- warning b.txt:1 (lint: word): Found ODD',
    'Fix 1 finding in this project:\n- error c.ts:4 (editor): $(rm x) unused',
  ]);
});

test('where no hook waits, a follow-up prompt brings a failing command that the session broke', async ({
  world,
  launch,
}) => {
  const checks = [
    {
      name: 'tests',
      command: ['sh', '-c', 'grep -q good state || { echo "state is $(cat state)"; exit 2; }'],
      when: 'stop',
    },
    { name: 'broken-before', command: ['sh', '-c', 'echo "failed in $$ ms at $PWD/x"; exit 1'] },
  ];
  const { agent, edit } = await atWork(world, launch, { checks }, 'echo good >state');
  expect(await edit('echo bad >state')).toBeUndefined();
  await agent.behave('answer');
  await agent.finish();
  await expect.poll(async () => (await agent.seen()).prompts.length).toBe(2);
  await world.reins.wait(agent.id, 'idle');
  expect((await agent.seen()).prompts).toEqual([
    'work',
    expect.stringMatching(/1 finding:\n- error \(tests\): state is bad\n/),
  ]);
});

test('a missing, crashing or hung checker is shown, and neither it nor a dead host holds the agent', async ({
  world,
  launch,
}) => {
  const checks = [
    { name: 'missing', command: ['no-such-checker'], format: 'sarif' },
    { name: 'crashing', command: ['sh', '-c', 'echo Traceback >&2; exit 1'], format: 'ruff', files: ['*'] },
    { name: 'garbled', command: ['echo', 'hello'], format: 'eslint' },
    { name: 'hung', command: ['sh', '-c', 'echo >>~/runs; sleep 600'], timeoutSeconds: 0.3 },
    WORD_CHECK,
  ];
  const { agent, edit, sh } = await atWork(world, launch, { checks, checkMode: 'block' });
  expect(await edit('echo ODD >a.txt')).toContain('Found ODD');
  await edit('echo more >>a.txt');
  expect(await agent.review('Stop')).toBeNull();
  expect(sh('wc -l <~/runs')).toBe('1');
  expect((await checksOf(world, agent.id)).failures.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^It could not be started.*no-such-checker/),
    'It exited with code 1, and reported no finding. Traceback',
    expect.stringContaining('not in the format "eslint"'),
    'It did not end within 0.3 seconds.',
  ]);
  expect(await reports(world)).toHaveLength(4);

  await killHard((await world.reins.status()).pid);
  expect(await edit('echo BAD >a.txt')).toBeUndefined();
  expect(sh('find "$REINS_HOME" -name review')).toBe('');
});

test('scan runs nothing untrusted, reads what was asked for, and tells its outcomes apart', async ({
  world,
}) => {
  const { reins } = world;
  const sh = shIn(world, world.project);
  writeChecks(world.project);
  sh(
    `${FIRST_COMMIT}; echo 'BAD committed' >old.txt; git add -A; git commit -qm old; git checkout -qb topic`,
  );
  await reins('project', 'add', '.');
  const scan = async (...flags) => {
    const { code, stdout, stderr } = await reins.attempt('checks', 'scan', '--json', ...flags);
    return [
      code,
      stdout
        ? JSON.parse(stdout)
            .findings.map(({ message }) => message)
            .join()
        : stderr,
    ];
  };
  expect(await scan()).toEqual([3, expect.stringContaining('You have not trusted it')]);
  await reins('project', 'trust', '--yes');
  expect(await scan('--changed')).toEqual([0, '']);

  sh(
    "echo 'BAD topic' >'ü b.txt'; git add -A; git commit -qm topic; echo 'ODD staged' >'ü b.txt'; git add -A",
  );
  sh("echo fine >'ü b.txt'; echo 'BAD untracked' >c.txt");
  expect(await scan()).toEqual([1, 'Found BAD untracked']);
  expect(await scan('--staged')).toEqual([1, 'Found ODD staged']);
  expect(await scan('--staged', '--gate=error')).toEqual([0, 'Found ODD staged']);
  expect(await scan('--diff', 'main...HEAD')).toEqual([1, 'Found BAD topic']);
  expect(await scan('old.txt')).toEqual([1, 'Found BAD committed']);
  expect(await scan('--staged', '--changed')).toEqual([2, expect.stringContaining('cannot be used with')]);
  expect(await scan('--diff', 'nowhere')).toEqual([2, expect.stringContaining('nowhere')]);
  expect(sh('git status --short')).toBe('MM "\\303\\274 b.txt"\n?? c.txt');

  const watcher = spawn(REINS, ['checks', 'watch'], { cwd: world.project, env: world.env });
  let printed = '';
  watcher.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  const scans = () =>
    printed
      .split('\n')
      .slice(0, -1)
      .map(JSON.parse)
      .filter(({ type }) => type === 'scan-finished');
  await expect.poll(scans).toMatchObject([{ findings: [{ path: 'c.txt', line: 1, rule: 'word' }] }]);
  sh('for word in BAD ODD BAD fine; do echo $word >c.txt; done');
  await expect.poll(() => scans().at(-1).findings).toEqual([]);
  expect(printed).not.toMatch(/BAD|ODD/);

  sh('rm lint');
  expect(await scan()).toEqual([3, '']);
});

test('a checker that the project has is suggested, and added to settings as people save them', async ({
  world,
}) => {
  const { reins } = world;
  world.write('project/eslint.config.js', '');
  world.write('project/node_modules/.bin/eslint', '#!/bin/sh\ntouch ~/ran\n', 0o755);
  world.write(
    'project/.reins/config.json',
    '\ufeff{\r\n  // Ours\r\n  "checks": [{ "name": "own", "command": ["true"] },],\r\n}\r\n',
  );
  await reins('project', 'add', '.');
  await reins('project', 'trust', '--yes');
  expect(await reins('checks', 'status')).toMatch(/own: true\nSuggested: node_modules\/.bin\/eslint/);
  await reins('checks', 'add', 'eslint');
  expect(JSON.parse(await reins('checks', 'status', '--json'))).toMatchObject({
    checkers: [{ name: 'own' }, { name: 'eslint', format: 'eslint' }],
    suggested: [],
  });
  expect(shIn(world, world.project)('cat .reins/config.json; ls ~')).toMatch(/\/\/ Ours(?!.*ran)/s);
});
