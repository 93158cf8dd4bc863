import { expect } from '@playwright/test';

/** The parts of the window, and the steps that many tests share. */
export function windowOf(page) {
  const sidebar = page.getByRole('navigation', { name: 'Sessions' });
  const focusedPane = page.locator('.pane[data-focused]');
  const shortcut = (key) =>
    page.keyboard.press(`${process.platform === 'darwin' ? 'Meta' : 'Control+Shift'}+${key}`);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const prompt = page.getByRole('textbox', { name: 'Prompt' });
  const expectTerminalFocus = () => expect(focusedPane.locator('.xterm textarea')).toBeFocused();

  /** Runs a line in the focused pane's shell, by keyboard alone. */
  async function type(line) {
    await expectTerminalFocus();
    await page.keyboard.type(`${line}\n`);
  }

  return {
    sidebar,
    focusedPane,
    shortcut,
    button,
    prompt,
    type,
    expectTerminalFocus,
    rows: sidebar.locator('[data-session-id]'),
    panes: page.locator('.pane'),
    row: (id) => sidebar.locator(`[data-session-id="${id}"]`),
    pane: (id) => page.locator(`.pane[data-session-id="${id}"]`),
    question: page.getByRole('alertdialog'),

    async addProject(path) {
      await page.getByRole('combobox', { name: 'Project folder' }).fill(path);
      await page.keyboard.press('Enter');
      await expect(prompt).toBeFocused();
    },

    async choose(picker, option) {
      await page.getByRole('combobox', { name: picker, exact: true }).click();
      await page.getByRole('option', { name: option, exact: true }).click();
    },

    /** Runs the palette's best match. */
    async command(search) {
      await shortcut('K');
      await page.getByRole('dialog', { name: 'Command palette' }).getByRole('combobox').fill(search);
      await expect(page.getByRole('option', { selected: true })).toContainText(search, { ignoreCase: true });
      await page.keyboard.press('Enter');
      await expect(page.getByRole('dialog', { name: 'Command palette' })).toBeHidden();
    },

    /** Opens a shell from the launcher in the focused pane, and gives the session's id. */
    async openTerminal() {
      await focusedPane.getByRole('button', { name: 'New terminal' }).click();
      await expect(focusedPane.locator('.xterm')).toContainText(/[$#]/);
      return focusedPane.getAttribute('data-session-id');
    },
  };
}

/** A card ignores a click just after it has moved. */
export const press = (card, name) =>
  expect(async () => {
    const button = card.getByRole('button', { name, exact: true });
    if (await button.isVisible()) await button.click({ timeout: 2000 });
    await expect(button).toBeHidden({ timeout: 1000 });
  }).toPass();
