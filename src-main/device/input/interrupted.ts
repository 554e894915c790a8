import type { AdbLink } from '@main/adb/link';
import { disconnectedError } from '@main/adb/problems';
import { TapscopeError, toErrorInfo } from '@shared/errors';

/** Every other failure is the phone's own refusal, after which nothing has happened. */
const INTERRUPTIONS = new Set(['disconnected', 'timeout', 'scrcpy-exited', 'stale-geometry']);

/** Input had left when this went wrong, so some or all of it may have taken effect. */
export class InterruptedInput extends TapscopeError {}

export async function markingInterruption(adb: AdbLink, send: () => Promise<unknown>): Promise<void> {
  if (!adb.connected) throw disconnectedError(adb.serial);
  try {
    await send();
  } catch (cause) {
    const { code, message, cure } = toErrorInfo(cause);
    throw INTERRUPTIONS.has(code) ? new InterruptedInput(code, message, { cure, cause }) : cause;
  }
}
