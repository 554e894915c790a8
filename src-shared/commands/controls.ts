import { z } from 'zod';
import { packageSchema } from '../apps';
import { defineCommand } from './spec';

export const controlLabels = {
  'dark-mode': 'Dark mode',
  'font-scale': 'Font scale',
  size: 'Display size',
  density: 'Display density',
  animations: 'Animations',
  wifi: 'Wi-Fi',
  'airplane-mode': 'Aeroplane mode',
  shade: 'Notification shade',
  location: 'Location',
  battery: 'Battery level',
} as const;
export type ControlName = keyof typeof controlLabels;
export const controlNames = Object.keys(controlLabels) as [ControlName, ...ControlName[]];

export interface ControlState {
  control: ControlName;
  /** Null when the phone does not tell, and `problem` then says why. */
  value: string | null;
  problem?: string;
}

export interface AppPermission {
  name: string;
  granted: boolean;
  /** The system or a device policy decides it. */
  fixed: boolean;
}

const printControl = ({ control, value, problem }: ControlState): string =>
  `${control.padEnd(14)} ${value ?? `unknown (${problem})`}`;
const appPackage = packageSchema.describe('The exact package');

export const readControls = defineCommand<ControlState[]>()('controls.read', {
  description:
    'Read dark mode, font scale, display size and density, animations, the radios, the shade, a mock location and the battery',
  risk: 'read',
  offeredTo: ['api'],
  cli: { text: (states) => states.map(printControl).join('\n') },
});

export const setControl = defineCommand<ControlState>()('controls.set', {
  description:
    'Set dark mode, font scale, display size or density, animations, a radio, the shade, the location or the battery level',
  args: {
    control: z.enum(controlNames).describe('What to set'),
    value: z
      .union([z.string().max(40), z.number(), z.boolean()])
      .describe(
        'on or off; a number for font-scale, density and battery; WxH for size; LAT,LON for location; default for those five',
      ),
    force: z.boolean().optional().describe("Go on even if that may cut Tapscope's own connection"),
  },
  risk: 'input',
  traits: { onAll: true },
  offeredTo: ['api', 'flow'],
  cli: { positionals: ['control', 'value'], text: printControl },
});

export const readAppSettings = defineCommand<{
  /** `default` follows the phone. Null before Android 13, which has no language for each app. */
  language: string | null;
  permissions: AppPermission[];
}>()('apps.settings', {
  description: "Read an app's language and runtime permissions",
  args: { package: appPackage },
  risk: 'read',
  offeredTo: ['api', 'flow'],
  cli: { positionals: ['package'] },
});

export const setAppLanguage = defineCommand<{ language: string }>()('apps.language', {
  description: "Set an app's own language, on Android 13 and later",
  args: {
    package: appPackage,
    language: z.string().min(1).max(100).describe('A tag such as fr or zh-Hans-CN, or default'),
  },
  risk: 'input',
  traits: { onAll: true },
  offeredTo: ['api', 'flow'],
  cli: { positionals: ['package', 'language'], text: ({ language }) => `The language is ${language}.` },
});

export const setAppPermissions = defineCommand<{ permissions: AppPermission[] }>()('apps.permissions', {
  description: "Allow or deny an app's runtime permissions. Android stops an app that loses one",
  args: {
    package: appPackage,
    permissions: z
      .record(z.string().regex(/^[\w.]+$/), z.enum(['allow', 'deny']))
      .describe('By name, such as {"all": "deny", "CAMERA": "allow"}'),
  },
  risk: 'input',
  traits: { onAll: true },
  offeredTo: ['api', 'flow'],
  cli: {
    positionals: ['package', 'permissions'],
    text: ({ permissions }) =>
      permissions.map(({ name, granted }) => `${granted ? 'allowed' : 'denied '} ${name}`).join('\n') ||
      'The app asks for no runtime permission.',
  },
});
