import type { AdbLink } from '@main/adb/link';

const SETTING = ['system', 'user_rotation'];

/**
 * With auto-rotate off, a UiAutomation client that disconnects locks the rotation that it found. Over an app that
 * shows only in landscape, that would leave the phone sideways. Call this before the client ends, and call what
 * it gives afterwards, with the XML that was read.
 */
export async function keepRotationLock(adb: AdbLink): Promise<(xml: string) => Promise<void>> {
  const read = async (): Promise<string> =>
    (await adb.run(['settings', 'get', ...SETTING], { timeoutMs: 5000 })).stdout.trim();
  const before = await read();
  return async (xml) => {
    const shown = /<hierarchy[^>]* rotation="(\d)"/.exec(xml)?.[1];
    if (!/^[0-3]$/.test(before) || shown === undefined || shown === before || (await read()) !== shown)
      return;
    await adb.run(['settings', 'put', ...SETTING, before], { timeoutMs: 5000 });
  };
}
