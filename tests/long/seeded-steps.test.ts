import { expect, test } from 'vitest';
import { quantile } from '../bench/figures';
import { FAULTS, runSeededSteps } from '../support/seeded-steps';

/** The most that docs/actions.md allows between a change of the screen and a tap that it misleads. */
const WINDOW_MS = { live: 300, dump: 1200 };
const minutes = Number(process.env.TAPSCOPE_SEEDED_MINUTES ?? 8);

const cells = (['live', 'dump'] as const).flatMap((source) => [
  ...[0.3, 1, 3].map((factor) => ({ source, factor, path: 'video' })),
  { source, factor: 1, path: 'no video' },
  { source, factor: 1, path: 'console' },
]);

test.concurrent.each(cells.map((cell, index) => ({ ...cell, seed: 11 + 5 * index })))(
  '$source at $factor times the real pace, $path: no wrong tap outside the window, no false pass',
  async ({ path, ...cell }) => {
    const { treeAgesMs, ...report } = await runSeededSteps({
      ...{ ...cell, minutes, steps: 2000, faults: FAULTS },
      ...{ video: path !== 'no video', inConsole: path === 'console' },
    });
    const treeAgeMs =
      treeAgesMs.length > 0 ? [0.5, 0.95, 1].map((share) => quantile(treeAgesMs, share)) : null;
    console.log(JSON.stringify({ ...cell, path, ...report, treeAgeMs }));
    expect(report).toMatchObject({ wrongTaps: [], falsePasses: [] });
    // Without scrcpy a tap takes the half second of `input`.
    const windowMs = WINDOW_MS[path === 'no video' ? 'dump' : cell.source] * Math.max(1, cell.factor);
    expect(report.misledMs.filter((ms) => ms > windowMs)).toEqual([]);
    expect(report.passed).toBeGreaterThan(0);
  },
);
