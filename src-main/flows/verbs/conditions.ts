/** The conditions that an app runs under: permissions, the phone's switches, its place and its media. */
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pushFile } from '@main/device/apps/files';
import type { Caller } from '@main/steps/caller';
import { monotonicNow } from '@shared/clock';
import {
  controlLabels,
  readAppSettings,
  readControls,
  setAppPermissions,
  setControl,
  type ControlName,
} from '@shared/commands/controls';
import type { Step } from '@main/steps/step';
import { TapscopeError } from '@shared/errors';
import type { Rotation } from '@shared/geometry/spaces';
import { everyStep, type Flow } from '../flow';
import { phoneVerb, type Verb } from './verb';

/** Maestro's names for groups of permissions. */
const groups: Record<string, string> = {
  bluetooth: 'BLUETOOTH_CONNECT BLUETOOTH_SCAN',
  calendar: 'READ_CALENDAR WRITE_CALENDAR',
  camera: 'CAMERA',
  contacts: 'READ_CONTACTS WRITE_CONTACTS',
  location: 'ACCESS_FINE_LOCATION ACCESS_COARSE_LOCATION',
  medialibrary:
    'READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE READ_MEDIA_AUDIO READ_MEDIA_IMAGES READ_MEDIA_VIDEO',
  microphone: 'RECORD_AUDIO',
  notifications: 'POST_NOTIFICATIONS',
  phone: 'CALL_PHONE ANSWER_PHONE_CALLS',
  sms: 'READ_SMS RECEIVE_SMS SEND_SMS',
  storage: 'READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE',
};

interface Permissions {
  app: string;
  permissions: Record<string, string>;
  /** As in Maestro, a name that the app does not ask for is passed over: it may be one of iOS. */
  lenient?: boolean;
}

/** A command of the table runs as a part of this step. */
const partOf = (step: Step): Partial<Caller> => ({
  step: { stepId: step.log.id, approved: step.options.approved },
});

const permissions = phoneVerb<Permissions>('permissions', 'input', { anyScreen: true }, () => ({
  caption: (args) =>
    `Permissions of ${args.app}: ${Object.entries(args.permissions)
      .map((entry) => entry.join(' '))
      .join(', ')}`,
  perform: async ({ app, permissions: { all, ...named }, lenient }, step) => {
    const { context } = step;
    const short = (name: string): string => name.replace('android.permission.', '');
    const needsList = Object.keys(named).length > 0;
    const asked = needsList
      ? (await context.call(readAppSettings, { package: app }, partOf(step))).permissions
      : [];
    const isAsked = (name: string): boolean =>
      asked.some((each) => !each.fixed && short(each.name) === short(name));
    const entries = Object.entries(named).flatMap(([name, value]) => {
      const members = Object.hasOwn(groups, name) ? (groups[name]?.split(' ') ?? []) : [name];
      const kept = members.filter(isAsked);
      return (kept.length > 0 || lenient ? kept : members).map((member) => [member, value]);
    });
    const wanted = [...(all === undefined ? [] : [['all', all]]), ...entries];
    if (wanted.length === 0) return;
    const given = Object.fromEntries(
      wanted.map(([name = '', value]) => [name, value === 'allow' ? 'allow' : 'deny'] as const),
    );
    await context.call(setAppPermissions, { package: app, permissions: given }, partOf(step));
    step.markSent();
  },
}));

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

/** With no `on`, it toggles. */
const switchOf = (control: ControlName): Verb<{ on?: boolean }> =>
  phoneVerb<{ on?: boolean }>(control, 'input', { anyScreen: true }, () => ({
    caption: ({ on }) => `${controlLabels[control]}: ${on === undefined ? 'toggle' : on ? 'on' : 'off'}`,
    perform: async ({ on }, step) => {
      const value = on ?? !(await isOn(step, control));
      await step.context.call(setControl, { control, value }, partOf(step));
      await step.sendCommand(() => Promise.resolve());
    },
  }));

const expectDarkMode = phoneVerb<{ on: boolean }>(
  'expect-dark-mode',
  'read',
  { checks: true, anyScreen: true },
  () => ({
    caption: ({ on }) => `Check that dark mode is ${on ? 'on' : 'off'}`,
    perform: async ({ on }, step) => {
      const passed = (await isOn(step, 'dark-mode')) === on;
      step.checks.push({ description: `dark mode is ${on ? 'on' : 'off'}`, passed, detail: null });
    },
  }),
);

const orientation = phoneVerb<{ rotation: Rotation }>('orientation', 'input', { anyScreen: true }, () => ({
  caption: ({ rotation }) =>
    `Turn the screen to ${['portrait', 'landscape left', 'upside down', 'landscape right'][rotation]}`,
  perform: async ({ rotation }, step) => {
    await step.sendCommand(() => step.engine.phones.device(step.phone.serial).turn(rotation));
    // An app that allows one orientation only keeps it, which is no error.
    const options = { tree: false, timeoutMs: 3000, signal: step.context.signal };
    await step.phone.screen.waitFor(({ geometry }) => geometry.rotation === rotation, options);
  },
}));

type Place = [latitude: number, longitude: number];

function metresBetween(from: Place, to: Place): number {
  const [a = 0, b = 0, c = 0, d = 0] = [...from, ...to].map((degrees) => (degrees * Math.PI) / 180);
  const half = Math.sin((c - a) / 2) ** 2 + Math.cos(a) * Math.cos(c) * Math.sin((d - b) / 2) ** 2;
  return 2 * 6_371_000 * Math.asin(Math.sqrt(half));
}

const providers = ['gps', 'network', 'fused'];
const firstSdkWithTestProviders = 31;
const locationCure = 'A location can be set from Android 12 on.';

/** Names the steps that this phone's Android is too old for, before any has run. An optional one only warns. */
export async function refuseLocations(
  { adb, serial }: Step['phone'],
  flow: Flow,
  signal: AbortSignal,
): Promise<void> {
  const places = everyStep(flow)
    .filter(({ action, optional }) => action === 'travel' && !optional)
    .map(({ line, path }) => `line ${line}${path ? ` of ${basename(path)}` : ''}`);
  if (places.length === 0) return;
  const sdk = Number.parseInt((await adb.run(['getprop', 'ro.build.version.sdk'], { signal })).stdout);
  if (sdk < firstSdkWithTestProviders)
    throw new TapscopeError(
      'unsupported',
      `The flow sets the location at ${places.join(' and ')}, which ${serial} (API ${sdk}) cannot do, so nothing was run.`,
      { cure: `${locationCure} Use such a device, or make the command optional.` },
    );
}

async function locationCommand(
  step: Pick<Step, 'phone'>,
  words: string[],
  signal?: AbortSignal,
): Promise<void> {
  const { stdout, stderr, exitCode } = await step.phone.adb.run(['cmd', 'location', 'providers', ...words], {
    signal,
  });
  if (exitCode || /exception|unknown command/i.test(stdout + stderr)) {
    throw new TapscopeError(
      'shell-failed',
      `Android did not take the location: ${(stdout + stderr).trim().slice(0, 200)}`,
      { cure: locationCure },
    );
  }
}

const travel = phoneVerb<{ points: Place[]; speed?: number }>(
  'travel',
  'input',
  { anyScreen: true },
  ({ state }) => ({
    caption: ({ points }) =>
      points.length > 1 ? `Travel through ${points.length} places` : `Set the location to ${points.join()}`,
    perform: ({ points, speed = 4 }, step) =>
      step.sendCommand(async (signal) => {
        const each = (words: (provider: string) => string[], stop?: AbortSignal): Promise<unknown> =>
          Promise.all(providers.map((provider) => locationCommand(step, words(provider), stop)));
        if (!state.undo.has('location')) {
          await step.phone.adb.run(['appops', 'set', 'com.android.shell', 'android:mock_location', 'allow'], {
            signal,
          });
          await each((provider) => ['add-test-provider', provider], signal);
          state.undo.set('location', () => each((provider) => ['remove-test-provider', provider]));
          await each((provider) => ['set-test-provider-enabled', provider, 'true'], signal);
        }
        const goTo = (place: number[]): Promise<unknown> =>
          each((provider) => ['set-test-provider-location', provider, '--location', place.join(',')], signal);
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
      }),
  }),
);

const addMedia = phoneVerb<{ files: string[] }>('add-media', 'input', { anyScreen: true }, () => ({
  caption: ({ files }) => `Add ${files.map((file) => basename(file)).join(', ')} to the gallery`,
  perform: ({ files }, step) =>
    step.sendCommand(async (signal) => {
      for (const file of files) {
        const remote = `/sdcard/${/\.mp4$/i.test(file) ? 'Movies' : 'Pictures'}/${basename(file)}`;
        await pushFile(step.phone.adb, file, remote, { signal });
        const scan = [
          '-a',
          'android.intent.action.MEDIA_SCANNER_SCAN_FILE',
          '-d',
          `file://${encodeURI(remote)}`,
        ];
        await step.phone.adb.run(['am', 'broadcast', ...scan], { signal });
      }
    }),
}));

export const conditionVerbs = {
  permissions,
  'airplane-mode': switchOf('airplane-mode'),
  'dark-mode': switchOf('dark-mode'),
  'expect-dark-mode': expectDarkMode,
  orientation,
  travel,
  'add-media': addMedia,
} satisfies Record<string, Verb>;
