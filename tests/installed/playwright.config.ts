import { defineConfig } from '@playwright/test';

// Each test builds or installs the whole product, so these run apart from `npm test`.
export default defineConfig({
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  outputDir: '../../test-results',
});
