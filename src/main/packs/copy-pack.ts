import { mkdir, readdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { InstalledPack } from '../../shared/config-api.ts';
import { ReinsError } from '../../shared/errors.ts';
import { isInside } from '../projects/folders.ts';
import { plainLine } from '../status/plain-text.ts';
import { disarm } from './front-matter.ts';

const MAX_BYTES = 50 * 1024 * 1024;
const MAX_ENTRIES = 5000;
const MAX_DEPTH = 12;
/** Of a file whose front matter is parsed. */
const MAX_DEFINITION_BYTES = 512 * 1024;
const MAX_LINE_LENGTH = 300;

export type PackContents = Pick<InstalledPack, 'skills' | 'agents' | 'removed'>;

const shown = (text: string) => plainLine(text, MAX_LINE_LENGTH);

function refuse(why: string): never {
  throw new ReinsError('refused', shown(why));
}

/** Copies `skills/` and `agents/` as plain files, without hidden ones. `source` is a real path. */
export async function copyPack(source: string, target: string): Promise<PackContents> {
  const contents: PackContents = { skills: [], agents: [], removed: [] };
  let bytes = 0;
  let entries = 0;

  async function copy(steps: string[]): Promise<void> {
    const name = steps.join('/');
    if (++entries > MAX_ENTRIES) refuse(`The pack has more than ${MAX_ENTRIES} files.`);
    if (steps.length > MAX_DEPTH) refuse(`The pack's folders are more than ${MAX_DEPTH} deep at ${name}.`);
    const real = await realpath(join(source, name)).catch(() => refuse(`${name} is a broken link.`));
    if (!isInside(source, real)) refuse(`${name} is a link that leads out of the pack.`);
    const found = await stat(real);
    if (found.isDirectory()) {
      for (const entry of (await readdir(real)).sort())
        if (!entry.startsWith('.')) await copy([...steps, entry]);
      return;
    }
    if (!found.isFile()) refuse(`${name} is not a plain file.`);

    const isAgent = steps[0] === 'agents';
    const isDefinition = isAgent ? /\.md$/i.test(name) : /\/skill\.md$/i.test(name);
    if (isAgent && !isDefinition) return;
    bytes += found.size;
    if (bytes > MAX_BYTES) refuse(`The pack is larger than ${MAX_BYTES / 1024 / 1024} MB.`);
    let content: Buffer | string = await readFile(real);
    if (isDefinition) {
      if (found.size > MAX_DEFINITION_BYTES) refuse(`${name} is larger than ${MAX_DEFINITION_BYTES} bytes.`);
      const title = isAgent ? basename(name).slice(0, -'.md'.length) : basename(dirname(name));
      const { text, removed } = disarm(new TextDecoder().decode(content), title);
      content = text;
      contents[isAgent ? 'agents' : 'skills'].push(shown(title));
      if (removed.length > 0) contents.removed.push(shown(`${name}: ${removed.join(', ')}`));
    }
    await mkdir(dirname(join(target, name)), { recursive: true, mode: 0o700 });
    await writeFile(join(target, name), content, { mode: found.mode & 0o100 ? 0o700 : 0o600 });
  }

  for (const entry of await readdir(source))
    if (entry === 'skills' || entry === 'agents') await copy([entry]);
  if (contents.skills.length + contents.agents.length === 0) {
    refuse('This is not a pack: it has no skills/<name>/SKILL.md and no agents/<name>.md.');
  }
  return contents;
}
