import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { runnerImport, type Plugin } from 'vite';

const alias = { '@shared': resolve('src-shared'), '@main': resolve('src-main') };

/** Node takes longer to find and read the many files of these libraries than a short command takes in all. */
const bundled = [
  '@exodus/bytes',
  '@xmldom/xmldom',
  '@yume-chan/adb',
  '@yume-chan/adb-daemon-webusb',
  '@yume-chan/adb-scrcpy',
  '@yume-chan/scrcpy',
  '@yume-chan/stream-extra',
  'commander',
  'css-select',
  'env-paths',
  'fast-xml-parser',
  'jsonrepair',
  'p-limit',
  'xpath',
  'yaml',
  'zod',
];

function commandIndex(): Plugin {
  return {
    name: 'command-index',
    async config() {
      const { module } = await runnerImport<{ default: object }>(resolve('scripts/command-index.ts'), {
        resolve: { alias },
      });
      return { define: { COMMAND_INDEX: JSON.stringify(module.default) } };
    },
  };
}

export default defineConfig({
  main: {
    resolve: { alias },
    plugins: [commandIndex()],
    build: {
      externalizeDeps: { exclude: bundled },
      license: { fileName: 'licenses.md' },
      // The command line runs this same bundle in plain Node.
      target: 'node20',
      rolldownOptions: {
        // Node loads CommonJS sooner than ES modules, and has less to scan. Names stay, for stack traces.
        output: { format: 'cjs', comments: false },
        input: {
          desktop: 'src-main/desktop/main.ts',
          cli: 'src-main/surfaces/cli/main.ts',
          'job-thread': 'src-main/host/job-thread.ts',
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
