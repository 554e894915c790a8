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
import { defineCommand } from './spec';

const address = z.string().trim().min(1).max(300);

function describeDevice(device: DeviceInfo): string {
  const { serial, state, transport, model, problem } = device;
  const facts = [serial.padEnd(22), state.padEnd(13), (transport ?? '-').padEnd(6), model ?? ''];
  const line = `${facts.join(' ').trimEnd()}${isVirtual(device) ? ' [Virtual]' : ''}`;
  return problem ? `${line}\n  ${problem.message} ${problem.cure}` : line;
}

export const listDevices = defineCommand<DeviceList>()({
  name: 'devices',
  description: 'List the devices and their states',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['cli', 'api'],
  cli: {
    text: ({ devices }) =>
      devices.map(describeDevice).join('\n') ||
      'No devices. Plug in a phone with USB debugging on, or try `tapscope virtual`.',
  },
});

/** Gives the device that was on the stage when the console last closed, if it is there. */
export const followDevices = defineCommand<{ lastShown: string | null }>()({
  name: 'devices.follow',
  description: 'Keep the published device list current, and reconnect the remembered devices',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

export const selectDevice = defineCommand()({
  name: 'devices.select',
  description: 'Make a device and display the one that calls mean when they name none',
  args: z.strictObject({ serial: address.nullable(), displayId: z.int().min(0).default(0) }),
  risk: 'host',
  offeredTo: [],
});

export const readDeviceFacts = defineCommand<{ android: string | null; screen: Size | null }>()({
  name: 'devices.facts',
  description: "Read a listed phone's Android version and screen size, and start nothing on it",
  args: z.strictObject({ serial: address }),
  risk: 'read',
  offeredTo: [],
});

export const connectDevice = defineCommand<DeviceInfo>()({
  name: 'devices.connect',
  description: 'Connect to a phone on the network, through the adb server if one runs',
  args: z.strictObject({ address: address.describe('host:port; the port is 5555 unless given') }),
  risk: 'host',
  offeredTo: ['cli'],
  cli: {
    name: 'connect',
    positionals: ['address'],
    text: describeDevice,
    failed: ({ state }) => state !== 'ready',
  },
});

export const disconnectDevice = defineCommand<{ serial: string }>()({
  name: 'devices.disconnect',
  description: 'Let go of a device, and stop reconnecting to it',
  args: z.strictObject({ serial: address.describe('A serial or host:port') }),
  risk: 'host',
  offeredTo: ['cli'],
  cli: { name: 'disconnect', positionals: ['serial'], text: ({ serial }) => `Disconnected ${serial}.` },
});

export const pairDevice = defineCommand<DeviceInfo>()({
  name: 'devices.pair',
  description: 'Pair by code for Wireless debugging, then connect',
  args: z.strictObject({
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
  }),
  risk: 'host',
  offeredTo: ['cli'],
  cli: {
    name: 'pair',
    positionals: ['address', 'code'],
    text: describeDevice,
    failed: ({ state }) => state !== 'ready',
  },
});

export const listDisplays = defineCommand<DisplayInfo[]>()({
  name: 'displays',
  description: "List a device's displays",
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['cli', 'api'],
  cli: {
    text: (displays) =>
      displays
        .map(({ id, size, name, on }) => `${id}  ${formatSize(size)}  ${name}${on ? '' : ' (off)'}`)
        .join('\n'),
  },
});

export const listChanges = defineCommand<ChangedSetting[]>()({
  name: 'devices.changes',
  description: "List the phone's settings that Tapscope has changed",
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['cli'],
  cli: {
    name: 'changes',
    text: (changes) =>
      changes
        .map(describeChange)
        .map(({ id, label, before, value }) => `${label}: ${value}, was ${before} (${id})`)
        .join('\n') || 'Tapscope has changed no setting on this phone.',
  },
});

export const restoreChanges = defineCommand<ChangedSetting[]>()({
  name: 'devices.restore',
  description: "Put back the phone's settings that Tapscope has changed",
  args: z.strictObject({ id: z.string().min(1).optional().describe('One setting, as `changes` names it') }),
  risk: 'host',
  traits: { onAll: true },
  offeredTo: ['cli'],
  cli: {
    name: 'restore',
    positionals: ['id'],
    text: (changes) => changes.map(({ label }) => `Restored: ${label}`).join('\n') || 'Nothing to restore.',
  },
});

export const chooseTreeSource = defineCommand<TreeAccess>()({
  name: 'devices.treeSource',
  description:
    "Show or choose a device's tree source. Choosing uiautomator2 lets Tapscope install its server",
  args: z.strictObject({
    source: z.enum(PHONE_SOURCES).optional().describe('The source to use from now on'),
  }),
  risk: 'host',
  offeredTo: ['cli'],
  cli: {
    name: 'tree-source',
    positionals: ['source'],
    text: ({ source, fallback }) =>
      source === 'uiautomator2'
        ? `${source}\n${UIAUTOMATOR2_TERMS} To remove it, run \`tapscope remove-uiautomator2\`.`
        : [source, ...(fallback ? [describeFallback(fallback)] : [])].join('\n'),
  },
});

export const keepTreeCurrent = defineCommand()({
  name: 'devices.keepTreeCurrent',
  description: 'Read the tree whenever the screen has changed, until cancelled',
  args: z.strictObject({ whileDriving: z.boolean().default(false) }),
  risk: 'read',
  offeredTo: [],
});

export const letGoOfUiAutomation = defineCommand()({
  name: 'devices.letGo',
  description: 'Free UiAutomation until the next reading, unless a run is going',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

export const releaseUiAutomation = defineCommand()({
  name: 'devices.release',
  description: 'Leave UiAutomation to other tools, or use it again',
  args: z.strictObject({ released: z.boolean() }),
  risk: 'host',
  offeredTo: [],
});

export const removeUiAutomator2 = defineCommand<{ removed: string[] }>()({
  name: 'devices.removeUiAutomator2',
  description: "Uninstall the UiAutomator2 server's two APKs, and go back to the live reader",
  args: z.strictObject({}),
  risk: 'host',
  offeredTo: ['cli'],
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

export const takeShot = defineCommand<Shot>()({
  name: 'shot',
  description: 'Save a screenshot',
  args: z.strictObject({
    out: z.string().min(1).describe('The file to write: PNG, or JPEG if it ends in .jpg'),
  }),
  risk: 'read',
  offeredTo: ['cli'],
  cli: {
    text: ({ file, size, input, source, blank }) =>
      `${file}: ${formatSize(size)} from ${source}${blank ? `, blank (${blank.cause})` : ''}` +
      (sameSize(size, input)
        ? ''
        : `\nWarning: taps and trees use ${formatSize(input)}, not this picture's pixels.`),
  },
});

export const askBlankCause = defineCommand<{ cause: BlankCause | null }>()({
  name: 'screen.blankCause',
  description: 'Say why the video is flat; null when the screen really looks like that',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

export const askLock = defineCommand<{ lock: ScreenLock | null }>()({
  name: 'screen.lock',
  description: 'Say whether the phone is locked or asleep',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: [],
});

export const wakeDevice = defineCommand<{ lock: ScreenLock | null }>()({
  name: 'devices.wake',
  description: 'Turn the screen on, and dismiss a lock screen that has no PIN',
  args: z.strictObject({}),
  risk: 'input',
  offeredTo: ['cli'],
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

export const checkDevice = defineCommand<DoctorReport>()({
  name: 'doctor',
  description: 'Check the whole chain on a device, and print a report to paste into a bug',
  args: z.strictObject({
    selfTest: z
      .boolean()
      .default(false)
      .describe('Also check taps, rotation, tree sources, typing, launching and logs, in Settings'),
    out: z.string().min(1).optional().describe('Write the report here; a self-test writes one in any case'),
  }),
  risk: 'read',
  offeredTo: ['cli'],
  cli: {
    text: ({ report, file }) => (file ? `${report}\n\nWritten to ${file}` : report),
    failed: ({ passed }) => !passed,
  },
});
