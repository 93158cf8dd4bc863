import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { quoteWord } from '../../../shared/shell-words.ts';
import { LocalMachine } from '../../machines/local-machine.ts';
import { editorCommand, startEditor } from '../editor.ts';
import { findFiles } from '../find-files.ts';
import { savedName } from '../save-file.ts';

const root = mkdtempSync(join(tmpdir(), 'reins-files-'));
afterAll(() => rmSync(root, { recursive: true }));
for (const name of ['zed', 'gvim', 'emacs', 'vim', 'xdg-open', 'my term'])
  writeFileSync(join(root, name), '#!/bin/sh\nexit 3\n', { mode: 0o755 });
mkdirSync(join(root, 'inner'));
writeFileSync(join(root, 'inner/vim'), '');

const file = '/p/-x $(y) {line}.sh';
const machine = (env = {}) => new LocalMachine({ PATH: root, ...env });
const command = async (setting, env = {}, host = null) => {
  const [program, ...args] = await editorCommand(machine(env), setting, { host, file, line: 4, column: 2 });
  return [program.slice(root.length + 1), ...args];
};

test('the editor is the setting, or a variable that names one with a window, or the first installed', async () => {
  const own = '"my term" -e vim +{line} {file}';
  expect(await command(own, { VISUAL: 'gvim' })).toEqual(['my term', '-e', 'vim', '+4', file]);
  expect(await command('', { VISUAL: 'vim', EDITOR: 'gvim -f' })).toEqual(['gvim', '-f', '+4', file]);
  expect(await command('', { VISUAL: 'xdg-open', EDITOR: 'emacs -nw' })).toEqual(['zed', `${file}:4:2`]);
});

test('a file on a host never opens the local file of the same name', async () => {
  for (const setting of ['', 'gvim', 'gvim {file}'])
    await expect(command(setting, {}, 'box')).rejects.toThrow('on box');
  expect(await command('gvim scp://{host}/{file}', {}, 'box')).toEqual(['gvim', `scp://box/${file}`]);
});

test('a command that would run the file, or show nothing, is refused with the reason', async () => {
  for (const setting of ['xdg-open', 'vim', '{file}'])
    await expect(command(setting)).rejects.toThrow('does not know how');
  await expect(command('code')).rejects.toThrow('"code" is not on the PATH');
  await expect(command('', { PATH: '.' })).rejects.toThrow('found no editor');
  await expect(startEditor(machine(), [join(root, 'zed')])).rejects.toThrow('ended with code 3');
});

test('only a regular file on this machine is found, in the first folder that has it', async () => {
  const find = (...printed) => findFiles(machine(), printed, [join(root, 'inner'), root]);
  expect(await find('vim', 'b/zed', `file://${hostname()}${root}/my%20term`)).toEqual(
    ['inner/vim', 'zed', 'my term'].map((name) => join(root, name)),
  );
  const others = [
    'inner',
    'absent',
    '/dev/null',
    `file://elsewhere${root}/zed`,
    'file:///%zz',
    'file:///%00',
  ];
  expect(await find(...others)).toEqual(others.map(() => null));
});

test('a saved name is one short plain step that keeps its extension', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), (stem) => {
      const name = savedName(`../${stem}.png`);
      expect(name).toMatch(/^\w[^/]*\.png$/);
      expect(quoteWord(name)).toBe(name);
      expect(Buffer.byteLength(name)).toBeLessThan(255);
    }),
    { seed: 9 },
  );
});
