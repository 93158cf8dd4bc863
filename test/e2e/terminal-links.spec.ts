import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/playwright.ts';
import { MODIFIER, middleOf, rowsOf, startRecorder } from './terminal-driver.ts';

test('links show their real target and open on a modified click, files only in the editor', async ({
  world,
  desktop: { page },
}) => {
  const editor = world.write('editor', '#!/bin/sh\necho "$*" >> "$HOME/edited"\n', 0o755);
  await world.reins('config', 'set', 'editor', `"'${editor}' +{line}:{column} {file}"`);
  const script = world.write('project/-run.sh', '#!/bin/sh\ntouch "$HOME/ran"\n', 0o755);
  // The recorder has gone to the home folder.
  const note = world.write('漢字/note.md', '');
  const link = (target, text) => `printf '\\033]8;;${target}\\007${text}\\033]8;;\\007\\n\\n'`;
  const output = [
    `printf '%s\\n\\n' https://example.com/plain -run.sh:12:3 absent.ts:1 漢字/note.md`,
    link('file:///absent', 'no such file'),
    link(`file://${script}#L7`, 'a local file'),
    link('ssh://example.com', 'another scheme'),
    link('https://example.org/real', 'the manual'),
  ];
  await startRecorder(world, page, output.join('; '));
  await expect(rowsOf(page)).toContainText('the manual');
  await page.reload();
  await page.evaluate(() => {
    window.opened = [];
    window.open = (...args) => void window.opened.push(args.join(' '));
  });
  const visit = async (text, target) => {
    await page.mouse.move(...(await middleOf(page, text)), { steps: 3 });
    if (target) await expect(page.getByRole('tooltip')).toContainText(target);
    else await expect(page.getByRole('tooltip')).toBeHidden();
    await page.keyboard.down(MODIFIER);
    await page.mouse.down();
    await page.mouse.up();
    await page.keyboard.up(MODIFIER);
  };
  await page.mouse.click(...(await middleOf(page, 'the manual')));
  await visit('example.com', 'https://example.com/plain');
  await visit('absent.ts');
  await visit('no such file');
  await expect(page.getByRole('alert')).toContainText('There is no file at file:///absent');
  await visit('another scheme');
  await visit('the manual', 'https://example.org/real');
  expect(await page.evaluate(() => window.opened)).toEqual([
    'https://example.com/plain _blank noopener',
    'https://example.org/real _blank noopener',
  ]);

  const edited = () => readFileSync(join(world.home, 'edited'), 'utf8');
  world.write('edited', '');
  let expected = '';
  for (const [text, shown, args] of [
    ['-run.sh', `${script}:12:3`, `+12:3 ${script}`],
    ['note.md', note, `+1:1 ${note}`],
    ['a local file', `${script}:7`, `+7:1 ${script}`],
  ]) {
    await visit(text, shown);
    expected += `${args}\n`;
    await expect.poll(edited).toBe(expected);
  }
  expect(existsSync(join(world.home, 'ran'))).toBe(false);
});
