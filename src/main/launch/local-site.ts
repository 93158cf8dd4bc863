import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeArgv } from '../machines/windows.ts';
import type { DataFolder } from '../system/data-folder.ts';
import type { Site } from './site.ts';
import type { Staged } from './stage.ts';

export function writeStaged({ folders, files, links }: Staged): void {
  for (const path of folders) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const [path, content] of Object.entries(files)) writeFileSync(path, content, { mode: 0o600 });
  for (const [path, target] of Object.entries(links)) symlinkSync(target, path);
}

export function localSite(data: DataFolder): Site {
  return {
    place: ({ folder, launchId, harnessId, keeper }) => ({
      folder: folder.launch(launchId),
      dataFolder: join(data.harnesses, harnessId),
      packsFolder: data.packs,
      callback: { url: keeper.callbackUrl },
      remote: null,
    }),
    start({ record, folder }, keeper, { argv, staged, ...rest }) {
      const [file = '', ...args] = nativeArgv(argv, rest.env);
      writeStaged(staged);
      return keeper.rpc.call('spawn', { ...rest, id: record.launch.id, file, args, folder: folder.path });
    },
  };
}
