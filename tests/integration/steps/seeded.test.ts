import { expect, test } from 'vitest';
import { FAULTS, runSeededSteps } from '../../support/seeded-steps';

test('seeded steps over all callers, with faults, have no wrong tap and no false pass', async () => {
  const faults = FAULTS.filter((fault) => fault !== 'timed-shift');
  const report = await runSeededSteps({ seed: 1, steps: 30, faults, source: 'live', factor: 0 });
  expect(report).toMatchObject({ wrongTaps: [], falsePasses: [] });
  expect(report.taps).toBeGreaterThan(10);
}, 300_000);
