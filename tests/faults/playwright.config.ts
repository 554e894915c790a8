import { defineConfig } from '@playwright/test';

export default defineConfig({
  workers: 1,
  // Lets `--shard` split the run.
  fullyParallel: true,
  timeout: 900_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
