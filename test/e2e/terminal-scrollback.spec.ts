import { expect, test } from '../support/playwright.ts';
import { copyAll, rowsOf, screenOf, startRecorder } from './terminal-driver.ts';
import { windowOf } from './window-driver.ts';

test('the place being read stays put through redraws and a switch of session', async ({ world, desktop }) => {
  const { page } = desktop;
  const ui = windowOf(page);
  const redraws = `for n in $(seq 500); do printf '\\033[?2026h\\033[2J\\033[H%0999d\\033[?2026l' $n; done`;
  const recorder = await startRecorder(world, page, `seq -f 'row %g' 900; await go; ${redraws}; echo drawn`);
  await expect(rowsOf(page)).toContainText('row 900');
  for (let step = 0; step < 5; step++) await page.keyboard.press('Shift+PageUp');
  await expect(rowsOf(page)).not.toContainText(/row (8\d\d|900)/);
  const reading = await screenOf(page);

  await ui.row(await world.reins.run('shell')).click();
  await expect(ui.pane(recorder.id)).toBeHidden();
  recorder.release('go');
  await expect.poll(() => world.reins.read(recorder.id)).toContain('drawn');
  await ui.row(recorder.id).click();
  await ui.expectTerminalFocus();
  await expect.poll(() => copyAll(desktop.app, page)).toContain('drawn');
  await expect.poll(() => screenOf(page)).toBe(reading);
});

test('find counts and steps through matches in the scrollback', async ({ world, desktop: { page } }) => {
  const ui = windowOf(page);
  const recorder = await startRecorder(
    world,
    page,
    `echo 'Needle one'; seq 200; echo 'needle two'; seq 200; echo end`,
  );
  await expect(rowsOf(page)).toContainText('end');
  const find = page.getByRole('search');
  await ui.shortcut('F');
  await page.keyboard.type('needle');
  await expect(find).toContainText('2 of 2');
  await expect(rowsOf(page)).toContainText('needle two');
  await page.keyboard.press('Enter');
  await expect(find).toContainText('1 of 2');
  await expect(rowsOf(page)).toContainText('Needle one');
  await ui.button('Match case').click();
  await expect(find).toContainText('1 of 1');
  await find.getByRole('textbox').fill('haystack');
  await expect(find).toContainText('No matches');
  await page.keyboard.press('Escape');
  await expect(find).toBeHidden();
  await ui.expectTerminalFocus();
  expect(await recorder.takeInput()).toBe('');
});

test('a session is shown without its scrollback, which a key, the wheel, find and a copy each fetch', async ({
  world,
  desktop: { app, page },
}) => {
  const ui = windowOf(page);
  const { id } = await startRecorder(world, page, `seq -f 'row %g' 3000`);
  const other = await world.reins.run('shell');
  await ui.row(other).click();
  await expect.poll(() => world.reins.read(id)).toContain('row 3000');
  const comeBack = async () => {
    await ui.shortcut('BracketLeft');
    await expect(rowsOf(page)).toContainText('row 3000');
  };
  const leave = async () => {
    await page.keyboard.type('x');
    await ui.shortcut('BracketRight');
    await expect(ui.pane(other)).not.toContainText('row ');
  };

  await comeBack();
  await page.keyboard.press('Shift+PageUp');
  await expect(rowsOf(page)).toContainText('row 2940');
  await leave();
  await ui.pane(other).hover();
  await comeBack();
  await page.mouse.wheel(0, -100);
  await expect(rowsOf(page)).not.toContainText('row 3000');
  await leave();
  await comeBack();
  expect((await copyAll(app, page)).split('\n')).toHaveLength(3001);
  await leave();
  await comeBack();
  await ui.shortcut('F');
  await page.keyboard.type('recording');
  await expect(rowsOf(page)).toContainText('recording');
});
