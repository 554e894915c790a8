import { extname } from 'node:path';
import { listApps, requirePackage } from '@main/device/apps/app-index';
import { installApks } from '@main/device/apps/install';
import { clearApp, openLink, uninstallApp } from '@main/device/apps/lifecycle';
import { searchApps } from '@shared/apps';
import * as specs from '@shared/commands/apps';
import { TapscopeError } from '@shared/errors';
import { implement, onPhone, type Command } from '../command';
import { requireFile } from './host-files';
import { transferProgress } from './progress';

export const appCommands: Command[] = [
  onPhone(specs.listInstalledApps, async ({ adb }, { search, all }, { signal }) => {
    const { apps, labelsMissing } = await listApps(adb, signal);
    if (search) return { apps: searchApps(apps, search), labelsMissing };
    // Without labels nothing tells a system app with a screen from one without.
    const everything = all || labelsMissing !== null;
    return {
      apps: apps.filter(({ label, system }) => everything || label !== null || !system),
      labelsMissing,
    };
  }),

  onPhone(specs.readAppInFront, (phone, _, { signal }) => phone.foreground(signal)),

  onPhone(specs.readAppVersion, async ({ adb }, app, { signal }) => {
    const { stdout } = await adb.run(['dumpsys', 'package', app.package], { signal });
    return { version: /\bversionName=(?!null\s*$)(.+)/m.exec(stdout)?.[1]?.trim() ?? null };
  }),

  onPhone(specs.openDeepLink, async (phone, { url, package: name }, { signal }) => {
    await openLink(phone.adb, url, { package: name, displayId: phone.displayId, signal });
    phone.noteInput();
    return { url };
  }),

  onPhone(specs.clearAppData, async ({ adb }, app, { signal }) => {
    await requirePackage(adb, app.package, signal);
    await clearApp(adb, app.package, signal);
    return app;
  }),

  onPhone(specs.removeApp, async ({ adb }, app, { signal }) => {
    await requirePackage(adb, app.package, signal);
    await uninstallApp(adb, app.package, signal);
    return app;
  }),

  implement(specs.installApp, async ({ files, downgrade }, context) => {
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
