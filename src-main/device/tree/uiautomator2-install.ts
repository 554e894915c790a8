import { readFile } from 'node:fs/promises';
import type { AdbLink } from '@main/adb/link';
import { temporaryPath } from '@main/adb/temporary-files';
import { TapscopeError } from '@shared/errors';
import { uninstallApp } from '../apps/lifecycle';
import { runForAllUsers, userOption } from '../apps/users';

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
  for (const apk of [SERVER_APK_PATH, TEST_APK_PATH]) await install(adb, apk, signal);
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

async function install(adb: AdbLink, apk: string, signal: AbortSignal): Promise<void> {
  const remote = temporaryPath('apk');
  try {
    await adb.push(remote, await readFile(apk), { signal });
    // Some makers wait for a confirmation on the phone.
    const options = { signal, timeoutMs: 120_000 };
    const { stdout, stderr } = await runForAllUsers(adb, ['install', '-r', '-t', remote], options);
    if (/^Success/m.test(stdout)) return;
    const said = `${stdout} ${stderr}`.trim().slice(0, 200);
    throw new TapscopeError('failed', `The phone refused the UiAutomator2 server: ${said}.`, {
      cure: 'Allow "Install via USB" in its developer options, or choose another tree source.',
    });
  } finally {
    await adb.discard(remote);
  }
}
