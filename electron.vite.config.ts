import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const alias = { '@shared': resolve('src-shared'), '@main': resolve('src-main') };

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      // The command line runs this same bundle in plain Node.
      target: 'node20',
      rolldownOptions: {
        input: {
          desktop: 'src-main/desktop/main.ts',
          cli: 'src-main/surfaces/cli/main.ts',
        },
      },
    },
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload script cannot be an ES module.
    build: { rolldownOptions: { input: { bridge: 'src-preload/bridge.ts' }, output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'src-renderer',
    resolve: { alias },
    plugins: [react()],
    build: {
      minify: true,
      license: { fileName: 'licenses.md' },
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
});
