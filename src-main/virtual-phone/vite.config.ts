import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const outDir = resolve(import.meta.dirname, '../../out/virtual-phone');

export default defineConfig({
  root: resolve(import.meta.dirname, 'page'),
  base: './',
  plugins: [react()],
  builder: {},
  environments: {
    client: {
      build: {
        outDir: resolve(outDir, 'page'),
        emptyOutDir: true,
        rolldownOptions: { checks: { moduleLevelDirective: false } },
      },
    },
    ssr: {
      build: {
        outDir,
        emptyOutDir: false,
        copyPublicDir: false,
        rolldownOptions: { input: resolve(import.meta.dirname, 'main.ts'), external: ['electron'] },
      },
    },
  },
});
