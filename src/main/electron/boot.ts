import { createRequire, enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { locateDataFolder, prepareDataFolder } from '../system/data-folder.ts';

// The compile cache serves only what is loaded after it is turned on, so the app is a bundle apart from this.
try {
  const data = locateDataFolder();
  prepareDataFolder(data);
  enableCompileCache(join(data.root, 'window/compiled'));
} catch {
  // The app meets the same fault, and has a dialog for it.
}
createRequire(import.meta.filename)('./electron.cjs');
