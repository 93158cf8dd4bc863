import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cases } from '../support/breadth.ts';
import { addCheckedProject, checksOf, ESLINT_CHECK } from '../support/checks.ts';
import { test } from '../support/vitest.ts';
import { approveUntil, asOrdinaryUser, CLIS, finished } from './agents.ts';

const FINDING = "app.js:1:1 (eslint: no-debugger): Unexpected 'debugger' statement.";
const HELD = 'Fix these before you finish';
const heard = (request, text) => JSON.stringify(request.body).includes(text);

/** A model that writes a faulty file and claims to be done. It mends the file only once it has been held back. */
function stubbornModel({ model, project }) {
  const path = join(project, 'app.js');
  model.follow((request) => {
    if (!existsSync(path)) return { shell: "echo 'debugger;' >app.js" };
    if (!readFileSync(path, 'utf8').includes('debugger')) return { text: 'It is mended.' };
    return heard(request, HELD) ? { shell: "echo 'export {};' >app.js" } : { text: 'It is written.' };
  });
}

test.for(cases(['claude', 'codex', 'pi', 'copilot'], ['opencode', 'gemini']))(
  '%s gets a finding of ESLint after its edit, and cannot finish until it has fixed it',
  async (cli, { world }) => {
    const { reins, model } = world;
    asOrdinaryUser(world);
    await addCheckedProject(world, { checks: [ESLINT_CHECK], checkMode: 'block' });
    await reins('config', 'set', 'harnesses.gemini.options.overlay', 'true');
    stubbornModel(world);
    // As root, Claude Code has no unrestricted mode, and in that mode Codex refuses the mock's shell calls.
    const policy = CLIS.includes(cli) ? 'ask' : 'unrestricted';
    const id = await reins.run(cli, '--prompt=Write the app', `--policy=${policy}`, '--yes');

    await approveUntil(world, async () => (await reins.read(id)).includes('It is mended.'));
    await finished(world, id, 'It is mended.');

    const told = model.requests.find((request) => heard(request, FINDING));
    expect(heard(told, HELD)).toBe(false);
    expect(readFileSync(join(world.project, 'app.js'), 'utf8')).toBe('export {};\n');
    expect(await checksOf(world, id)).toMatchObject({
      open: [],
      failures: [],
      fixed: [{ rule: 'no-debugger' }],
    });
    expect(model.requests.filter((request) => heard(request, 'round 2'))).toEqual([]);
  },
);
