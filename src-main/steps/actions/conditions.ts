/** The conditions that an app runs under: the phone's switches, its place and its media. */
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pushFile } from '@main/device/apps/files';
import { mockLocation } from '@main/device/controls/mock-location';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { controlLabels, readControls, setControl, type ControlName } from '@shared/commands/controls';
import type * as verbs from '@shared/commands/flow-verbs';
import { TapscopeError } from '@shared/errors';
import type { Rotation } from '@shared/geometry/spaces';
import type { Caller } from '../caller';
import type { ActionOf } from '../perform';
import type { Step } from '../step';
import { flowOf } from './values';

/** A command of the table runs as a part of this step. */
export const partOf = (step: Step): Partial<Caller> => ({
  step: { stepId: step.log.id, approved: step.options.approved },
});

async function isOn(step: Step, control: ControlName): Promise<boolean> {
  const state = (await step.context.call(readControls, {}, partOf(step))).find(
    (each) => each.control === control,
  );
  if (state?.value) return state.value === 'on';
  throw new TapscopeError(
    'check-unknown',
    `It is unknown whether ${controlLabels[control]} is on. ${state?.problem ?? ''}`,
  );
}

export const setSwitch: ActionOf<typeof verbs.setSwitch> = {
  perform: async ({ control, on }, step) => {
    await step.context.call(setControl, { control, value: on ?? !(await isOn(step, control)) }, partOf(step));
    await step.sendCommand(() => Promise.resolve());
  },
};

export const expectSwitch: ActionOf<typeof verbs.expectSwitch> = {
  perform: async ({ control, on }, step) => {
    const description = `${controlLabels[control].toLowerCase()} is ${on ? 'on' : 'off'}`;
    step.checks.push({ description, passed: (await isOn(step, control)) === on, detail: null });
  },
};

export const orientation: ActionOf<typeof verbs.orientation> = {
  perform: async ({ rotation }, step) => {
    await step.sendCommand(() => step.engine.phones.device(step.phone.serial).turn(rotation as Rotation));
    // An app that allows one orientation only keeps it, which is no error.
    const options = { tree: false, timeoutMs: 3000, signal: step.context.signal };
    await step.phone.screen.waitFor(({ geometry }) => geometry.rotation === rotation, options);
  },
};

type Place = [latitude: number, longitude: number];

function metresBetween(from: Place, to: Place): number {
  const [a = 0, b = 0, c = 0, d = 0] = [...from, ...to].map((degrees) => (degrees * Math.PI) / 180);
  const half = Math.sin((c - a) / 2) ** 2 + Math.cos(a) * Math.cos(c) * Math.sin((d - b) / 2) ** 2;
  return 2 * 6_371_000 * Math.asin(Math.sqrt(half));
}

async function locationCommand(step: Step, words: string[], signal?: AbortSignal): Promise<void> {
  const { stdout, stderr, exitCode } = await step.phone.adb.run(words, {
    signal,
  });
  if (exitCode || /exception|unknown command/i.test(stdout + stderr)) {
    throw new TapscopeError(
      'unsupported',
      `Android did not take the location: ${(stdout + stderr).trim().slice(0, 200)}`,
      { cure: 'A location can be set from Android 12 on.' },
    );
  }
}

export const travel: ActionOf<typeof verbs.travel> = {
  perform: ({ points, speed }, step) =>
    step.sendCommand(async (signal) => {
      const each = (lines: string[][], stop?: AbortSignal): Promise<unknown> =>
        Promise.all(lines.map((words) => locationCommand(step, words, stop)));
      const { atEnd } = flowOf(step);
      await atEnd.get('stay')?.();
      if (!atEnd.has('location')) {
        await step.phone.adb.run(mockLocation.allow, { signal });
        await each(mockLocation.add, signal);
        atEnd.set('location', () => each(mockLocation.stop));
        await each(mockLocation.enable, signal);
      }
      const goTo = (place: number[]): Promise<unknown> =>
        each(mockLocation.goTo(place.join()), step.context.signal);
      for (const [index, to] of points.entries()) {
        const from = points[index - 1] ?? to;
        const [startedAt, ms] = [monotonicNow(), (1000 * metresBetween(from, to)) / speed];
        for (let share = 0; share < 1;) {
          await sleep(Math.min(1000, ms * (1 - share)), undefined, { signal });
          share = ms === 0 ? 1 : Math.min(1, (monotonicNow() - startedAt) / ms);
          await goTo(
            share === 1 ? to : to.map((end, axis) => (from[axis] ?? end) * (1 - share) + end * share),
          );
        }
      }
      const again = (): void => void goTo(points.at(-1) ?? []).catch(logged('repeat the location'));
      const timer = setInterval(again, mockLocation.repeatMs);
      atEnd.set('stay', () => Promise.resolve(clearInterval(timer)));
    }),
};

export const addMedia: ActionOf<typeof verbs.addMedia> = {
  perform: ({ files }, step) =>
    step.sendCommand(async (signal) => {
      for (const file of files) {
        const remote = `/sdcard/${/\.mp4$/i.test(file) ? 'Movies' : 'Pictures'}/${basename(file)}`;
        await pushFile(step.phone.adb, resolve(flowOf(step).folder, file), remote, { signal });
        const scan = [
          '-a',
          'android.intent.action.MEDIA_SCANNER_SCAN_FILE',
          '-d',
          `file://${encodeURI(remote)}`,
        ];
        await step.phone.adb.run(['am', 'broadcast', ...scan], { signal });
      }
    }),
};
