import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from './command.mjs';

const TEMPLATE = join(import.meta.dirname, 'harness-template');
const ID = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;

/** Whether a word can name a constant, which `new` and `default` cannot. */
function isIdentifier(name) {
  try {
    new Function(`'use strict'; const ${name} = 0; async () => { let ${name}; };`);
    return true;
  } catch {
    return false;
  }
}

/** Writes a harness's folder in the checkout at `root` and adds it to the roster. Returns the two paths. */
export function scaffold(root, id, takenProfiles) {
  const name = id.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  if (!ID.test(id) || !isIdentifier(name) || name === 'provider') {
    throw new Failure(`"${id}" cannot be an id. Use lower-case words joined by hyphens, as in "my-cli".`, 2);
  }
  const folder = join(root, 'src/main/harness', id);
  if (existsSync(folder) || takenProfiles.includes(id)) throw new Failure(`The name "${id}" is taken.`, 1);

  const values = { ID: id, NAME: name, LABEL: id[0].toUpperCase() + id.slice(1) };
  for (const file of globSync('**/*.txt', { cwd: TEMPLATE })) {
    const path = join(folder, file.replace(/\.txt$/, ''));
    const text = readFileSync(join(TEMPLATE, file), 'utf8');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      text.replace(/__(ID|NAME|LABEL)__/g, (_, key) => values[key]),
    );
  }

  const roster = join(root, 'src/main/harness/registry.ts');
  const listed = readFileSync(roster, 'utf8').replace(/,?\s*\]\);/, `,\n  ${name},\n]);`);
  writeFileSync(roster, `import { ${name} } from './${id}/registration.ts';\n${listed}`);
  return [folder, roster];
}
