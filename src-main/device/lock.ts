import type { ScreenLock } from '@shared/devices';
import { TapscopeError } from '@shared/errors';
import { KEY } from '@shared/keys';
import { readWindowState } from './displays/read-display';
import type { Phone } from './phone';

/** Why no app is on the screen. It asks the phone only when no app is known to be in front. */
export async function lockOf(phone: Phone, signal?: AbortSignal): Promise<ScreenLock | null> {
  return (await phone.foreground(signal)) ? null : readLock(phone);
}

export async function readLock(phone: Phone): Promise<ScreenLock | null> {
  const { locked, asleep } = await readWindowState(phone.adb, phone.displayId);
  if (locked) return 'locked';
  return asleep ? 'asleep' : null;
}

export function lockedError(lock: ScreenLock): TapscopeError {
  const message = lock === 'locked' ? "Locked: the phone's lock screen is in front." : 'The screen is off.';
  return new TapscopeError('locked', message, {
    cure: 'Press Wake in the window or run `tapscope wake`. A PIN or pattern must be entered by hand.',
    windowCure: 'Press Wake. A PIN or pattern must be entered by hand.',
  });
}

/** Turns the screen on and dismisses a lock screen that has no PIN. With one, Android asks for it. */
export async function wake(phone: Phone, signal: AbortSignal): Promise<ScreenLock | null> {
  await phone.input.key(KEY.WAKEUP, { signal });
  await phone.adb.run(['wm', 'dismiss-keyguard'], { signal });
  phone.noteInput();
  await phone.settle({ signal });
  return lockOf(phone, signal);
}
