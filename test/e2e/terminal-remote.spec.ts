import { existsSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from '../support/playwright.ts';
import { startRemote } from '../support/sshd.ts';
import { dropFiles, middleOf, rowsOf } from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

test('on a host, a dropped file is uploaded for the life of the session, and links are to its files', async ({
  world,
  openApp,
}) => {
  const remote = await startRemote(test, world);
  const { page } = await openApp();
  const ui = windowOf(page);
  await world.reins('project', 'add', remote.address, '--name', 'far');
  const id = await world.reins.run('shell', '--project', 'far');
  await ui.row(id).click();
  const there = remote.write('project/there.c', '');
  await world.reins.send(id, "printf '\\033[2J\\033[H%s.c:3\\n' there; exec cat > ~/input");
  await expect(rowsOf(page)).toContainText('there.c:3');
  await page.mouse.move(...(await middleOf(page, 'there.c:3')), { steps: 3 });
  await expect(page.getByRole('tooltip')).toContainText(`${there}:3`);

  await dropFiles(page, [world.write('a shot.png', 'bytes of é')]);
  await expect(rowsOf(page)).toContainText('.local/state');
  await page.keyboard.press('Enter');
  await expect.poll(() => remote.sh('cat input')).toMatch(/-a-shot\.png$/);
  const copy = remote.local(remote.sh('cat input'));
  expect(readFileSync(copy, 'utf8')).toBe('bytes of é');
  expect(statSync(copy).mode & 0o777).toBe(0o600);

  await ui.command('Remove session');
  await ui.question.getByRole('button').last().click();
  await expect.poll(() => existsSync(copy)).toBe(false);
});
