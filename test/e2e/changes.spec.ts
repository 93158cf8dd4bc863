import { fakeAgent, useOnlyFakeAgent } from '../integration/fake-agent/control.ts';
import { thorough } from '../support/breadth.ts';
import { ask } from '../support/mock-model/script.ts';
import { expect, test } from '../support/playwright.ts';
import { startRemote } from '../support/sshd.ts';
import { FIRST_COMMIT, shIn } from '../support/worktrees.ts';
import { windowOf } from './window-driver.ts';

test('changes are kept, reverted, edited and commented on, and a turn is rewound', async ({
  world,
  openApp,
}) => {
  const { reins } = world;
  useOnlyFakeAgent(world);
  const sh = shIn(world, world.project);
  sh(`mkdir -p src/app; seq -f 'const value%g = "text"; // a note' 40 >src/app/main.ts; ${FIRST_COMMIT}`);
  const { page } = await openApp();
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  const agent = fakeAgent(world, await reins.run('claude'));
  await agent.behave('hold');
  await reins.send(agent.id, 'Change things');
  sh(
    `sed -i '2s/text/<img src=x>/; 20s/text/twenty/; 39s/text/end/' src/app/main.ts; echo three >>a.txt; echo new | tee b.txt >c.txt`,
  );
  await agent.finish();
  await reins.wait(agent.id, 'idle');

  await ui.row(agent.id).click();
  await ui.shortcut('Backslash');
  const panel = page.getByRole('complementary', { name: 'Changes' });
  const files = panel.locator('.file-row[data-status]');
  await expect(files).toContainText(['main.ts', 'a.txt', 'b.txt', 'c.txt']);
  await files.first().click();
  await expect(panel.locator('[data-change="new"] .hljs-string').first()).toHaveText('"<img src=x>"');
  await ui.button('Comment on new line 20').click();
  await page.keyboard.type('Why twenty?');
  await ui.button('Side by side').click();
  await ui.button('Revert hunk').first().click();
  await expect(ui.button('Revert hunk')).toHaveCount(2);
  await ui.button('Keep hunk').last().click();
  await expect(ui.button('Revert hunk')).toHaveCount(1);
  await ui.button('Whole file').click();
  await expect(panel.locator('.diff')).toContainText('value9 ');
  await ui.button('Keep').click();
  await expect(files).toHaveCount(3);
  expect(sh('grep -o "<img\\|twenty\\|end" src/app/main.ts')).toBe('twenty\nend');

  await expect(panel.getByRole('region', { name: 'a.txt' })).toContainText('three');
  await ui.button('Edit').click();
  await panel.getByRole('textbox', { name: 'File' }).fill('mine\n');
  await ui.button('Save').click();
  await expect(panel.locator('.diff')).toContainText('mine');
  await files.filter({ hasText: 'b.txt' }).click();
  await expect(panel.getByRole('region', { name: 'b.txt' })).toContainText('new');
  await ui.button('Revert').click();
  await expect(files).toHaveCount(2);

  await panel.getByRole('button', { name: 'Rewind files' }).click();
  await page.getByRole('navigation', { name: 'Turns' }).getByText('Turn 1').click();
  await expect(page.locator('.rewind-files label')).toContainText([
    /Leave alone.*a\.txt/,
    /Delete.*c\.txt/,
    /Restore.*main/,
  ]);
  await ui.button('Rewind 2 files').click();
  await expect.poll(() => sh('git status --short; cat a.txt')).toBe(' M a.txt\nmine');
  await ui.command('Rewind files');
  await ui.button('Undo 2 files').click();
  await expect.poll(() => sh('cat c.txt || true')).toBe('new');

  await ui.button('Send to the agent').click();
  await expect
    .poll(async () => (await agent.seen()).prompts.at(-1))
    .toContain('src/app/main.ts:20\n> const value20 = "twenty"; // a note\nWhy twenty?');
});

test('one prompt goes to two real agents in worktrees, and one result is merged and the other removed', async ({
  world,
  openApp,
}) => {
  const { reins } = world;
  const sh = shIn(world, world.project);
  sh(FIRST_COMMIT);
  world.write('project/.reins/config.json', {
    worktrees: { copy: ['.env'], setup: ['echo Installing; until [ -e ~/go ]; do sleep 0.1; done'] },
  });
  const { page } = await openApp();
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  await reins('project', 'trust', '--yes');

  await ui.prompt.fill(ask.say('Done.'));
  await ui.button('Worktree').click();
  await page.getByRole('textbox', { name: 'Branch' }).fill('task');
  await ui.button('Codex').click();
  await ui.prompt.press('Enter');
  await expect(page.locator('.launcher')).toContainText('Installing');
  world.write('go', '');
  const card = (name) => page.getByRole('article', { name });
  for (const name of ['task-claude', 'task-codex'])
    await expect(card(name).locator('blockquote')).toHaveText('Done.');
  for (const { cwd, harness } of await reins.ls()) sh('echo "$2" >"$1/result"', cwd, harness);

  await page.keyboard.press('Escape');
  await ui.button('Worktrees').click();
  await expect(card('task-codex')).toContainText('1 file changed');
  await expect(card('task-claude').getByRole('button', { name: 'Commit and merge' })).toBeVisible();
  await card('task-codex').getByRole('button', { name: 'Commit and merge' }).click();
  await expect.poll(() => sh('cat result || true')).toBe('codex');
  await card('task-claude').getByRole('button', { name: 'Remove' }).click();
  await expect(ui.question).toContainText(/untracked file:\s+result.*\.env/s);
  await ui.question.getByRole('button', { name: 'Remove' }).click();
  await card('task-claude').getByRole('button', { name: 'Restore' }).click();
  await card('task-claude').getByRole('button', { name: 'Review' }).click();
  await expect(page.locator('.changes .diff')).toContainText('claude');
});

thorough(test)('a real agent is moved to a host from the window', async ({ world, openApp }) => {
  const { reins } = world;
  const remote = await startRemote(test, world);
  shIn(
    world,
    world.project,
  )(`${FIRST_COMMIT}; git bundle create -q '${remote.local('first.bundle')}' main; echo dirty >a.txt`);
  remote.sh('cd project; git pull -q ../first.bundle main');
  const { page } = await openApp();
  const ui = windowOf(page);
  await reins('project', 'add', '.');
  const id = await reins.run('claude', '--prompt=go on');
  await reins.wait(id, 'idle');
  await reins('project', 'add', remote.address, '--name=far');
  await ui.row(id).click();
  await ui.command('Move to another machine');
  await ui.button('Move').click();
  await expect(
    page.getByRole('region', { name: 'far', exact: true }).locator('[data-state="idle"]'),
  ).toBeVisible();
  expect(remote.sh('cat "$1/a.txt"', (await reins.session(id)).cwd)).toBe('dirty');
});
