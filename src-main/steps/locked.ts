import { lockedError, lockOf } from '@main/device/lock';
import { logged } from '@main/support/debug-log';
import type { Check } from '@shared/steps';
import type { Step } from './step';

/** Throws "Locked" if that is why a step found nothing. Input itself is let through, to enter a PIN with. */
export async function throwIfLocked({ phone, context }: Step): Promise<void> {
  const lock = await lockOf(phone, context.signal).catch(logged('read the lock screen', null));
  if (lock) throw lockedError(lock);
}

/** A check may find something on the lock screen. That something is absent there says nothing of the app. */
export async function rejectCheckBehindLock(step: Step, { textAbsent, state }: Check): Promise<void> {
  const missed = step.checks.some(({ passed, own }) => !passed && !own);
  if (step.after?.foreground === null && (missed || textAbsent || state?.absent)) await throwIfLocked(step);
}
