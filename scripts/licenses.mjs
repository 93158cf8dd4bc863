import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './command.mjs';

/** Writes the licences of the packages that esbuild put into the bundles. Vite does so for the interface. */
export function writeLicenses({ inputs }) {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const sections = [...new Set(folders)].sort().map((folder) => {
    const read = (name) => readFileSync(join(ROOT, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = globSync('{LICEN[CS]E,licen[cs]e}*', { cwd: join(ROOT, folder) }).map(read);
    return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  writeFileSync(join(ROOT, 'out/main/licenses.md'), `${sections.join('\n\n')}\n`);
}
