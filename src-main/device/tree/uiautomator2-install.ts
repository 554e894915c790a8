import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { AdbLink } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';

export const SERVER_PACKAGE = 'io.appium.uiautomator2.server';
export const TEST_PACKAGE = `${SERVER_PACKAGE}.test`;

/** Installs the two APKs of the npm package, unless that version is there. */
export async function installServer(adb: AdbLink, signal: AbortSignal): Promise<void> {
  const { version, SERVER_APK_PATH, TEST_APK_PATH } = await import('appium-uiautomator2-server');
  const details = await adb.run(['dumpsys', 'package', SERVER_PACKAGE], { signal });
  const installed = /versionName=(\S+)/.exec(details.stdout)?.[1];
  const test = await adb.run(['pm', 'path', TEST_PACKAGE], { signal });
  const hasTest = test.stdout.includes('package:');
  if (installed === version && hasTest) return;
  // Appium signs its copies with another key, so they cannot be updated in place. It reinstalls its own.
  if (installed) await adb.run(['pm', 'uninstall', SERVER_PACKAGE], { signal });
  if (hasTest) await adb.run(['pm', 'uninstall', TEST_PACKAGE], { signal });
  for (const apk of [SERVER_APK_PATH, TEST_APK_PATH]) await install(adb, apk, signal);
}

async function install(adb: AdbLink, apk: string, signal: AbortSignal): Promise<void> {
  const remote = `/data/local/tmp/tapscope-${randomUUID()}.apk`;
  try {
    await adb.push(remote, await readFile(apk), { signal });
    // Some makers wait for a confirmation on the phone.
    const { stdout, stderr } = await adb.run(['pm', 'install', '-r', '-t', remote], {
      signal,
      timeoutMs: 120_000,
    });
    if (/^Success/m.test(stdout)) return;
    const said = `${stdout} ${stderr}`.trim().slice(0, 200);
    throw new TapscopeError('install-refused', `The phone refused the UiAutomator2 server: ${said}.`, {
      cure: 'Allow "Install via USB" in its developer options, or use uiautomator dump.',
    });
  } finally {
    await adb.run(['rm', '-f', remote], { timeoutMs: 2000 }).catch(() => undefined);
  }
}
