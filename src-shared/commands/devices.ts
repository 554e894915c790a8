import { z } from 'zod';
import {
  type ChangedSetting,
  type DeviceInfo,
  type DeviceList,
  type DisplayInfo,
  isVirtual,
  type ScreenLock,
  type TreeAccess,
  UIAUTOMATOR2_TERMS,
} from '../devices';
import type { DoctorReport } from '../doctor';
import { formatSize, sameSize } from '../geometry/sizes';
import type { Size } from '../geometry/spaces';
import type { BlankCause, Picture } from '../observation';
import { PHONE_SOURCES } from '../tree/model';
import { describeFallback } from '../tree/sources';
import { describeChange } from '../setting-words';
import { defineCommand, windowCommand } from './spec';

const address = z.string().trim().min(1).max(300);

function describeDevice(device: DeviceInfo): string {
  const { serial, state, transport, model, problem } = device;
  const facts = [serial.padEnd(22), state.padEnd(13), (transport ?? '-').padEnd(6), model ?? ''];
  const line = `${facts.join(' ').trimEnd()}${isVirtual(device) ? ' [Virtual]' : ''}`;
  return problem ? `${line}\n  ${problem.message} ${problem.cure}` : line;
}

export const listDevices = defineCommand<DeviceList>()('devices', {
  description: 'List the devices and their states',
  risk: 'read',
  offeredTo: ['api'],
  cli: {
    text: ({ devices }) =>
      devices.map(describeDevice).join('\n') ||
      'No devices. Plug in a phone with USB debugging on, or try `tapscope virtual`.',
  },
});

/** Keeps the published list current, and reconnects the remembered devices. `lastShown` was on the stage. */
export const followDevices = windowCommand<{ lastShown: string | null }>()('devices.follow');

/** Make a device and display the one that calls mean when they name none. */
export const selectDevice = windowCommand()('devices.select', {
  serial: address.nullable(),
  displayId: z.int().min(0).default(0),
});

/** Read a listed phone's Android version and screen size, and start nothing on it. */
export const readDeviceFacts = windowCommand<{ android: string | null; screen: Size | null }>()(
  'devices.facts',
  { serial: address },
);

const devicePresentation = { text: describeDevice, failed: ({ state }: DeviceInfo) => state !== 'ready' };

export const connectDevice = defineCommand<DeviceInfo>()('devices.connect', {
  description: 'Connect to a phone on the network, through the adb server if one runs',
  args: { address: address.describe('host:port; the port is 5555 unless given') },
  risk: 'host',
  cli: { name: 'connect', positionals: ['address'], ...devicePresentation },
});

export const disconnectDevice = defineCommand<{ serial: string }>()('devices.disconnect', {
  description: 'Let go of a device, and stop reconnecting to it',
  args: { serial: address.describe('A serial or host:port') },
  risk: 'host',
  cli: { name: 'disconnect', positionals: ['serial'], text: ({ serial }) => `Disconnected ${serial}.` },
});

export const pairDevice = defineCommand<DeviceInfo>()('devices.pair', {
  description: 'Pair by code for Wireless debugging, then connect',
  args: {
    address: address.describe('The host:port shown beside the pairing code'),
    code: z
      .string()
      .trim()
      .regex(/^\d{6}$/, 'The pairing code has six digits')
      .describe('The pairing code'),
    connectPort: z
      .int()
      .min(1)
      .max(65_535)
      .optional()
      .describe('The port to connect on, where mDNS does not find it'),
  },
  risk: 'host',
  cli: { name: 'pair', positionals: ['address', 'code'], ...devicePresentation },
});

export const listDisplays = defineCommand<DisplayInfo[]>()('displays', {
  description: "List a device's displays",
  risk: 'read',
  offeredTo: ['api'],
  cli: {
    text: (displays) =>
      displays
        .map(({ id, size, name, on }) => `${id}  ${formatSize(size)}  ${name}${on ? '' : ' (off)'}`)
        .join('\n'),
  },
});

export const listChanges = defineCommand<ChangedSetting[]>()('devices.changes', {
  description: "List the phone's settings that Tapscope has changed",
  risk: 'read',
  cli: {
    name: 'changes',
    text: (changes) =>
      changes
        .map(describeChange)
        .map(({ id, label, before, value }) => `${label}: ${value}, was ${before} (${id})`)
        .join('\n') || 'Tapscope has changed no setting on this phone.',
  },
});

export const restoreChanges = defineCommand<ChangedSetting[]>()('devices.restore', {
  description: "Put back the phone's settings that Tapscope has changed",
  args: { id: z.string().min(1).optional().describe('One setting, as `changes` names it') },
  risk: 'host',
  traits: { onAll: true },
  cli: {
    name: 'restore',
    positionals: ['id'],
    text: (changes) => changes.map(({ label }) => `Restored: ${label}`).join('\n') || 'Nothing to restore.',
  },
});

export const chooseTreeSource = defineCommand<TreeAccess>()('devices.treeSource', {
  description:
    "Show or choose a device's tree source. Choosing uiautomator2 lets Tapscope install its server",
  args: {
    source: z.enum(PHONE_SOURCES).optional().describe('The source to use from now on'),
  },
  risk: 'host',
  cli: {
    name: 'tree-source',
    positionals: ['source'],
    text: ({ source, fallback }) =>
      source === 'uiautomator2'
        ? `${source}\n${UIAUTOMATOR2_TERMS} To remove it, run \`tapscope remove-uiautomator2\`.`
        : [source, ...(fallback ? [describeFallback(fallback)] : [])].join('\n'),
  },
});

/** Read the tree whenever the screen has changed, until cancelled. */
export const keepTreeCurrent = windowCommand()('devices.keepTreeCurrent', {
  whileDriving: z.boolean().default(false),
});

/** Free UiAutomation until the next reading, unless a run is going. */
export const letGoOfUiAutomation = windowCommand()('devices.letGo');

/** Leave UiAutomation to other tools, or use it again. */
export const releaseUiAutomation = windowCommand()('devices.release', { released: z.boolean() });

export const removeUiAutomator2 = defineCommand<{ removed: string[] }>()('devices.removeUiAutomator2', {
  description: "Uninstall the UiAutomator2 server's two APKs, and go back to the live reader",
  risk: 'host',
  cli: {
    name: 'remove-uiautomator2',
    text: ({ removed }) =>
      removed.length > 0 ? `Removed ${removed.join(' and ')}.` : 'It is not installed.',
  },
});

export interface Shot extends Size, Pick<Picture, 'size' | 'source' | 'blank'> {
  file: string;
  /** The size that taps and trees use. Under a size override the picture can be larger. */
  input: Size;
}

export const takeShot = defineCommand<Shot>()('shot', {
  description: 'Save a screenshot',
  args: {
    out: z.string().min(1).describe('The file to write: PNG, or JPEG if it ends in .jpg'),
  },
  risk: 'read',
  cli: {
    text: ({ file, size, input, source, blank }) =>
      `${file}: ${formatSize(size)} from ${source}${blank ? `, blank (${blank.cause})` : ''}` +
      (sameSize(size, input)
        ? ''
        : `\nWarning: taps and trees use ${formatSize(input)}, not this picture's pixels.`),
  },
});

/** Say why the video is flat; null when the screen really looks like that. */
export const askBlankCause = windowCommand<{ cause: BlankCause | null }>()('screen.blankCause');
export const askLock = windowCommand<{ lock: ScreenLock | null }>()('screen.lock');

export const wakeDevice = defineCommand<{ lock: ScreenLock | null }>()('devices.wake', {
  description: 'Turn the screen on, and dismiss a lock screen that has no PIN',
  risk: 'input',
  cli: {
    name: 'wake',
    text: ({ lock }) =>
      ({
        locked: 'The phone is still locked. Enter its PIN or pattern.',
        asleep: 'The screen stayed off. Press its power button.',
        awake: 'The phone is awake and unlocked.',
      })[lock ?? 'awake'],
    failed: ({ lock }) => lock !== null,
  },
});

export const checkDevice = defineCommand<DoctorReport>()('doctor', {
  description: 'Check the whole chain on a device, and print a report to paste into a bug',
  args: {
    selfTest: z
      .boolean()
      .default(false)
      .describe('Also check taps, rotation, tree sources, typing, launching and logs, in Settings'),
    out: z.string().min(1).optional().describe('Write the report here; a self-test writes one in any case'),
  },
  risk: 'read',
  cli: {
    text: ({ report, file }) => (file ? `${report}\n\nWritten to ${file}` : report),
    failed: ({ passed }) => !passed,
  },
});
