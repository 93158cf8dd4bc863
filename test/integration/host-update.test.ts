import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { spawnUntilReady } from '../../src/main/system/spawn-ready.ts';
import { ROOT } from '../support/paths.ts';
import { test } from '../support/vitest.ts';

test('a page still gets its screens after an update has removed their files', async ({ world }) => {
  const out = join(world.home, 'out');
  cpSync(join(ROOT, 'out'), out, { recursive: true, filter: (path) => !/\.woff2?$|\/compiled$/.test(path) });
  const scripts = readdirSync(join(out, 'renderer/assets')).filter((name) => name.endsWith('.js'));
  const args = [join(out, 'main/serve.cjs'), '0', '127.0.0.1'];
  const [address] = /http:\S+/.exec(await spawnUntilReady('Reins', process.execPath, args, world.env));
  const status = async (path) => (await fetch(new URL(path, address), { method: 'HEAD' })).status;
  expect(await status('/')).toBe(200);

  rmSync(out, { recursive: true });
  expect(scripts.length).toBeGreaterThan(1);
  for (const path of ['/', ...scripts.map((name) => `/assets/${name}`)]) expect(await status(path)).toBe(200);
});
