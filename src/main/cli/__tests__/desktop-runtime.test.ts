import { afterEach, expect, vi } from 'vitest';
import { test } from '../../../../test/support/vitest.ts';
import { findDesktopRuntime, STAND_IN_SWITCH } from '../desktop-runtime.ts';

const DISPLAY = { DISPLAY: ':0' };
const WITH_SWITCH = { ...DISPLAY, [STAND_IN_SWITCH]: '1' };

const runAs = (uid) => vi.spyOn(process, 'getuid').mockReturnValue(uid);

function download(world) {
  world.write('node_modules/electron/path.txt', 'electron');
  return world.write('node_modules/electron/dist/electron', '');
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('prefers the pinned Electron, and gives up its sandbox only as root', ({ world }) => {
  const command = download(world);
  world.write('.runtime/electron/electron', '');
  runAs(1000);
  expect(findDesktopRuntime(world.home, WITH_SWITCH)).toEqual({ command, args: [world.home] });
  runAs(0);
  expect(findDesktopRuntime(world.home, WITH_SWITCH)).toEqual({
    command,
    args: ['--no-sandbox', world.home],
  });
});

test('uses the stand-in only behind the switch that it names', ({ world }) => {
  const command = world.write('.runtime/electron/electron', '');
  runAs(1000);
  expect(findDesktopRuntime(world.home, DISPLAY).unavailable).toContain(`${STAND_IN_SWITCH}=1`);
  expect(findDesktopRuntime(world.home, WITH_SWITCH)).toEqual({
    command,
    args: ['--disable-gpu', world.home],
  });
});

test.runIf(process.platform === 'linux')('says what is missing', ({ world }) => {
  expect(findDesktopRuntime(world.home, {}).unavailable).toBe('There is no display.');
  expect(findDesktopRuntime(world.home, WITH_SWITCH).unavailable).toContain('micromamba');

  download(world);
  world.write('bin/ldd', '#!/bin/sh\necho "\tlibnss3.so => not found"', 0o755);
  vi.stubEnv('PATH', `${world.home}/bin`);
  expect(findDesktopRuntime(world.home, DISPLAY).unavailable).toMatch(/needs libnss3\.so.*apt-get install/);
});
