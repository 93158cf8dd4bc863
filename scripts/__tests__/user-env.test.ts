import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { test } from '../../test/support/vitest.ts';
import { withoutNpm } from '../user-env.mjs';

test.for([{}, { EDITOR: 'nano' }])(
  'undoes all that npm adds to an environment with %o',
  (extra, { world }) => {
    const print = 'node -p "JSON.stringify(process.env)"';
    world.write('package.json', { scripts: { print } });
    const envOf = (command) => {
      const options = {
        cwd: world.project,
        env: { ...world.env, ...extra, npm_config_update_notifier: 'false' },
      };
      // The shell's own bookkeeping differs with the command.
      const { _, SHLVL, OLDPWD, ...env } = JSON.parse(execFileSync('sh', ['-c', command], options));
      return env;
    };
    const { npm_config_update_notifier, npm_config_offline, ...before } = envOf(print);
    expect(withoutNpm(envOf('npm run --silent print'))).toEqual(before);
  },
);
