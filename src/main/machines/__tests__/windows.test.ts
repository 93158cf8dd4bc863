import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { test } from '../../../../test/support/vitest.ts';
import { parseAddress } from '../../../shared/address.ts';
import { nativeArgv, windowsEnv } from '../windows.ts';

vi.mock('../../system/platform.ts', () => ({ IS_WINDOWS: true }));

const TEXT = '"a" & del %PATH%';
const shimFor = (target) => `@ECHO off\r\n"%_prog%"  "%dp0%\\${target}" %*\r\n`;

test('a prompt goes to the program behind a shim, and never through cmd', ({ world: { home, write } }) => {
  const env = { PATH: join(home, 'npm') };
  const script = write('npm/script.cmd', shimFor('cli.js'));
  expect(() => nativeArgv([script, TEXT], env)).toThrow('needs Node');
  const node = write('npm/node.exe', '');
  expect(nativeArgv([script, TEXT], env)).toEqual([node, join(home, 'npm/cli.js'), TEXT]);
  write('npm/native.cmd', shimFor('cli.exe'));
  expect(nativeArgv(['native', TEXT], env)).toEqual([join(home, 'npm/cli.exe'), TEXT]);
  expect(() => nativeArgv([write('other.bat', 'echo %*'), TEXT], env)).toThrow('cannot pass it text safely');
});

test('sh is the one beside git, and a bare name comes only from a full PATH entry', ({
  world: { home, write },
}) => {
  const env = { PATH: join(home, 'Git/cmd') };
  expect(() => nativeArgv(['/bin/sh'], env)).toThrow('Git for Windows');
  const shell = write('Git/bin/sh.exe', '');
  expect(nativeArgv(['/bin/sh', '-c', TEXT], env)).toEqual([shell, '-c', TEXT]);
  expect(() => nativeArgv(['git'], { PATH: '.' })).toThrow('no "git"');
});

test('Path is PATH, the shell is a native one, and a drive is no host', () => {
  expect(windowsEnv({ Path: 'C:\\bin', SHELL: '/usr/bin/bash' })).toEqual({
    PATH: 'C:\\bin',
    SHELL: 'powershell',
  });
  expect(['C:\\code', 'c:/code'].map((address) => parseAddress(address).host)).toEqual([null, 'c']);
});
