import { readdirSync, readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const FONTS = `${import.meta.dirname}/node_modules/@fontsource`;

/** Vite's own list of licences leaves out what only a style sheet refers to. */
const fontLicenses: Plugin = {
  name: 'font-licenses',
  generateBundle() {
    for (const font of readdirSync(FONTS)) {
      this.emitFile({
        type: 'asset',
        fileName: `licenses/${font}.txt`,
        source: readFileSync(`${FONTS}/${font}/LICENSE`),
      });
    }
  },
};

/** With this first line, V8 compiles every function off the main thread, and caches them all for later starts. */
const compileHint: Plugin = {
  name: 'compile-hint',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

export default defineConfig({
  root: `${import.meta.dirname}/src/renderer`,
  base: './',
  plugins: [react(), fontLicenses, compileHint],
  build: {
    outDir: '../../out/renderer',
    emptyOutDir: true,
    // The content security policy allows no data URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses/packages.md' },
    // The page is loaded from this machine, so transfer size does not matter.
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
  },
});
