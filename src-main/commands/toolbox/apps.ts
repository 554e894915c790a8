import { extname } from 'node:path';
import { listApps, requirePackage } from '@main/device/apps/app-index';
import { installApks } from '@main/device/apps/install';
import { clearApp, openLink, uninstallApp } from '@main/device/apps/lifecycle';
import { searchApps } from '@shared/apps';
import {
  clearAppData,
  installApp,
  listInstalledApps,
  openDeepLink,
  readAppInFront,
  readAppVersion,
  removeApp,
} from '@shared/commands/apps';
import { TapscopeError } from '@shared/errors';
import { type Command, implement } from '../command';
import { requireFile } from './host-files';
import { transferProgress } from './progress';

export const appCommands: Command[] = [
  implement(listInstalledApps, async ({ search, all }, context) => {
    const { apps, labelsMissing } = await listApps((await context.phone()).adb, context.signal);
    if (search) return { apps: searchApps(apps, search), labelsMissing };
    // Without labels nothing tells a system app with a screen from one without.
    const everything = all || labelsMissing !== null;
    return {
      apps: apps.filter(({ label, system }) => everything || label !== null || !system),
      labelsMissing,
    };
  }),

  implement(readAppInFront, async (_, context) => (await context.phone()).foreground(context.signal)),

  implement(readAppVersion, async (app, context) => {
    const { adb } = await context.phone();
    const { stdout } = await adb.run(['dumpsys', 'package', app.package], { signal: context.signal });
    return { version: /\bversionName=(?!null\s*$)(.+)/m.exec(stdout)?.[1]?.trim() ?? null };
  }),

  implement(openDeepLink, async ({ url, package: name }, context) => {
    const phone = await context.phone();
    await openLink(phone.adb, url, { package: name, displayId: phone.displayId, signal: context.signal });
    phone.noteInput();
    return { url };
  }),

  implement(clearAppData, async (app, context) => {
    const { adb } = await context.phone();
    await requirePackage(adb, app.package, context.signal);
    await clearApp(adb, app.package, context.signal);
    return app;
  }),

  implement(removeApp, async (app, context) => {
    const { adb } = await context.phone();
    await requirePackage(adb, app.package, context.signal);
    await uninstallApp(adb, app.package, context.signal);
    return app;
  }),

  implement(installApp, async ({ files, downgrade }, context) => {
    const apks = files.map((file) => context.path(file)).map((path) => ({ path, bytes: requireFile(path) }));
    const other = apks.find(({ path, bytes }) => extname(path).toLowerCase() !== '.apk' || bytes === 0);
    if (other) {
      throw new TapscopeError('usage', `${other.path} is ${other.bytes === 0 ? 'empty' : 'not an APK'}.`, {
        cure: 'Give .apk files. Unzip an .apks or .xapk first; make APKs of an .aab with bundletool.',
      });
    }
    const [signal, progress] = [context.signal, transferProgress(context)];
    await installApks((await context.phone()).adb, apks, { downgrade, signal, progress });
    return { files: apks.map(({ path }) => path), bytes: apks.reduce((sum, { bytes }) => sum + bytes, 0) };
  }),
];
