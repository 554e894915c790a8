import { stat } from 'node:fs/promises';
import type { AdbLink } from '@main/adb/link';
import { installApks } from '../apps/install';
import { uninstallApp } from '../apps/lifecycle';
import { userOption } from '../apps/users';

export const SERVER_PACKAGE = 'io.appium.uiautomator2.server';
export const TEST_PACKAGE = `${SERVER_PACKAGE}.test`;

async function isInstalled(adb: AdbLink, name: string, signal: AbortSignal): Promise<boolean> {
  const { stdout } = await adb.run(['pm', 'path', ...(await userOption(adb, signal)), name], { signal });
  return stdout.includes('package:');
}

/** Whether the phone has both APKs in the version of the npm package. */
export async function hasServer(adb: AdbLink, signal: AbortSignal): Promise<boolean> {
  const [{ version }, details, hasTest] = await Promise.all([
    import('appium-uiautomator2-server'),
    adb.run(['dumpsys', 'package', SERVER_PACKAGE], { signal }),
    isInstalled(adb, TEST_PACKAGE, signal),
  ]);
  return hasTest && /versionName=(\S+)/.exec(details.stdout)?.[1] === version;
}

export async function installServer(adb: AdbLink, signal: AbortSignal): Promise<void> {
  const { SERVER_APK_PATH, TEST_APK_PATH } = await import('appium-uiautomator2-server');
  // Appium signs its copies with another key, so they cannot be updated in place. It reinstalls its own.
  await uninstallServer(adb, signal);
  for (const path of [SERVER_APK_PATH, TEST_APK_PATH])
    await installApks(adb, [{ path, bytes: (await stat(path)).size }], { signal, progress: () => {} });
}

/** Gives the packages that were there. */
export async function uninstallServer(adb: AdbLink, signal: AbortSignal): Promise<string[]> {
  const removed: string[] = [];
  for (const name of [SERVER_PACKAGE, TEST_PACKAGE]) {
    if (!(await isInstalled(adb, name, signal))) continue;
    await uninstallApp(adb, name, signal);
    removed.push(name);
  }
  return removed;
}
