import type { AdbLink } from '@main/adb/link';
import { temporaryPath } from '@main/adb/temporary-files';
import { TapscopeError } from '@shared/errors';
import { logged } from '@main/support/debug-log';
import { forgetApps } from './app-index';
import { pushFile } from './files';
import { runForAllUsers } from './users';

/** Some phones wait for a confirmation on their screen. */
const installTimeoutMs = 5 * 60_000;

const cures: Array<[RegExp, string]> = [
  [
    /UPDATE_INCOMPATIBLE/,
    'The installed app has another signature. Uninstall it first, which deletes its data.',
  ],
  [
    /VERSION_DOWNGRADE/,
    'A newer version is installed. Uninstall it first, or allow the downgrade of a debug build.',
  ],
  [/USER_RESTRICTED/, 'Turn on "Install via USB" in the developer options, and confirm on the phone.'],
  [/INSUFFICIENT_STORAGE/, 'Free some space on the device.'],
  [/NO_MATCHING_ABIS/, "Use a build for this device's ABI, which the Device diagnostics show."],
  [/OLDER_SDK|DEPRECATED_SDK/, "Use a build for this device's version of Android."],
  [/MISSING_SPLIT|INVALID_APK/, "Give one app's base APK and all of its splits together."],
  [/NO_CERTIFICATES/, 'Sign the APK.'],
  [/PARSE_FAILED|Failed to parse/, 'The file is damaged or is no APK. Build or download it again.'],
];

export interface InstallOptions {
  downgrade?: boolean;
  signal: AbortSignal;
  progress(text: string, fraction?: number): void;
}

export interface Apk {
  path: string;
  bytes: number;
}

async function packageManager(adb: AdbLink, words: string[], signal: AbortSignal): Promise<string> {
  const { stdout, stderr } = await runForAllUsers(adb, words, { signal, timeoutMs: installTimeoutMs });
  if (/^Success/m.test(stdout)) return stdout;
  const output = `${stdout}\n${stderr}`.trim();
  const reason = /Failure \[(.*)\]/s.exec(output)?.[1] ?? (output.slice(0, 1000) || 'it gave no reason');
  throw new TapscopeError('failed', `The installer refused: ${reason}`, {
    cure: cures.find(([pattern]) => pattern.test(reason))?.[1],
    details: { reason },
  });
}

/** The copies make a session in which either every split is installed or none. */
async function installSplits(
  adb: AdbLink,
  copies: Apk[],
  flags: string[],
  signal: AbortSignal,
): Promise<void> {
  const total = copies.reduce((sum, { bytes }) => sum + bytes, 0);
  const created = await packageManager(adb, ['install-create', ...flags, '-S', String(total)], signal);
  const [, session] = /\[(\d+)\]/.exec(created) ?? [];
  if (!session) throw new TapscopeError('failed', `The installer opened no session: ${created.trim()}`);
  try {
    for (const [index, { path, bytes }] of copies.entries()) {
      await packageManager(
        adb,
        ['install-write', '-S', String(bytes), session, `${index}.apk`, path],
        signal,
      );
    }
    await packageManager(adb, ['install-commit', session], signal);
  } catch (error) {
    await adb.run(['pm', 'install-abandon', session]).catch(logged('abandon an install'));
    throw error;
  }
}

/** One APK, or the base and splits of one app. */
export async function installApks(adb: AdbLink, apks: Apk[], options: InstallOptions): Promise<void> {
  const { signal } = options;
  const total = apks.reduce((sum, { bytes }) => sum + bytes, 0);
  const flags = ['-r', '-t', ...(options.downgrade ? ['-d'] : [])];
  const copies: Apk[] = [];
  let sent = 0;
  try {
    for (const { path, bytes } of apks) {
      const copy = temporaryPath('apk');
      copies.push({ path: copy, bytes });
      const onProgress = (done: number): void => options.progress('Sending', (sent + done) / total);
      await pushFile(adb, path, copy, { signal, onProgress });
      sent += bytes;
    }
    options.progress('Installing; the phone may ask you to confirm');
    if (copies.length > 1) await installSplits(adb, copies, flags, signal);
    else await packageManager(adb, ['install', ...flags, ...copies.map(({ path }) => path)], signal);
  } finally {
    forgetApps(adb);
    await Promise.all(copies.map(({ path }) => adb.discard(path)));
  }
}
