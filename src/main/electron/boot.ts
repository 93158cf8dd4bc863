import { createRequire, enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { locateDataFolder, prepareDataFolder } from '../system/data-folder.ts';

// One burst of output would grow the young heap by 25 MB, for good. Flags are part of the cache's key.
setFlagsFromString('--semi-space-growth-factor=1');

// The compile cache serves only what is loaded after it is turned on, so the app is a bundle apart from this.
try {
  const data = locateDataFolder();
  prepareDataFolder(data);
  enableCompileCache(join(data.root, 'window/compiled'));
} catch {
  // The app meets the same fault, and has a dialog for it.
}
createRequire(import.meta.filename)('./electron.cjs');
