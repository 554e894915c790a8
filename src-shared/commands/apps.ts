import { z } from 'zod';
import { type AppList, packageSchema } from '../apps';
import type { ForegroundApp } from '../observation';
import { defineCommand, windowCommand } from './spec';

const exactPackage = { package: packageSchema.describe('The exact package') };

export const listInstalledApps = defineCommand<AppList>()('apps.list', {
  description: 'List the apps that have a launcher entry or were installed by the user',
  args: {
    search: z.string().optional().describe('Part of a label or package; looks at all packages'),
    all: z.boolean().optional().describe('Every package of the system too'),
  },
  risk: 'read',
  offeredTo: ['api', 'planner'],
  sample: { search: 'shop' },
  cli: {
    positionals: ['search'],
    text: ({ apps, labelsMissing }) =>
      [
        ...apps.map((app) => `${app.package.padEnd(44)} ${app.label ?? ''}`.trimEnd()),
        ...(apps.length === 0 ? ['No app matches.'] : []),
        ...(labelsMissing ? [`No labels: ${labelsMissing}`] : []),
      ].join('\n'),
  },
});

export const readAppInFront = windowCommand<ForegroundApp | null>()('apps.front');
export const readAppVersion = windowCommand<{ version: string | null }>()('apps.version', exactPackage);

export const openDeepLink = defineCommand<{ url: string }>()('apps.open-link', {
  description: 'Open a deep link or web address',
  args: {
    url: z
      .string()
      .max(8000)
      .regex(/^[a-z][a-z\d+.-]*:/i, 'Begin with a scheme, such as https:')
      .describe('The link'),
    package: packageSchema.optional().describe('The app that is to open it'),
  },
  risk: 'input',
  traits: { onAll: true },
  offeredTo: ['api', 'planner'],
  sample: { url: 'https://example.com' },
  cli: { positionals: ['url'], text: ({ url }) => `Android accepted ${url}.` },
});

export const clearAppData = defineCommand<{ package: string }>()('apps.clear', {
  description: "Delete all of an app's data",
  caption: (app) => `Clear all data of ${app.package}`,
  args: exactPackage,
  risk: 'destructive',
  traits: { resetsApp: true, onAll: true },
  offeredTo: ['api', 'planner'],
  sample: { package: 'com.example.app' },
  cli: { positionals: ['package'], text: (app) => `Cleared the data of ${app.package}.` },
});

export const removeApp = defineCommand<{ package: string }>()('apps.uninstall', {
  description: 'Uninstall an app, with its data',
  caption: (app) => `Uninstall ${app.package}, with its data`,
  args: exactPackage,
  risk: 'destructive',
  traits: { onAll: true },
  offeredTo: ['api', 'planner'],
  sample: { package: 'com.example.app' },
  cli: { positionals: ['package'], text: (app) => `Uninstalled ${app.package}.` },
});

export const installApp = defineCommand<{ files: string[]; bytes: number }>()('apps.install', {
  description: 'Install or update an app from an APK, or from its base and split APKs',
  args: {
    files: z.array(z.string().min(1)).min(1).max(200).describe('The APKs of one app'),
    downgrade: z.boolean().optional().describe('Allow an older version of a debug build'),
  },
  risk: 'input',
  traits: { onAll: true },
  offeredTo: ['flow'],
  cli: { positionals: ['files'], text: ({ files }) => `Installed ${files.join(', ')}.` },
});
