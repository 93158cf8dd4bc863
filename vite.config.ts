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

export default defineConfig({
  root: `${import.meta.dirname}/src/renderer`,
  base: './',
  plugins: [react(), fontLicenses],
  build: {
    outDir: '../../out/renderer',
    emptyOutDir: true,
    // The content security policy allows no data URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses/packages.md' },
    // The page is loaded from this machine, so transfer size does not matter.
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    // V8 then compiles every function off the main thread, and its cache holds them all for later starts.
    rolldownOptions: { output: { postBanner: '//# allFunctionsCalledOnLoad' } },
  },
});
