import type { AdbLink } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';

/** The device's wall clock, held as if it were UTC, so that neither zone nor this computer's clock counts. */
export async function readDeviceClock(adb: AdbLink, signal?: AbortSignal): Promise<Date> {
  const { stdout } = await adb.run(['date', '+%Y-%m-%d %H:%M:%S.%N'], { signal, timeoutMs: 10_000 });
  // Old devices do not know %N.
  const [stamp = ''] = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{3})?/.exec(stdout) ?? [];
  const clock = new Date(`${stamp.replace(' ', 'T')}Z`);
  if (stamp !== '' && !Number.isNaN(clock.getTime())) return clock;
  throw new TapscopeError('failed', `The device did not tell its time: ${JSON.stringify(stdout.trim())}.`, {
    cure: 'Read the log without a number of seconds.',
  });
}

/** As logcat prints a time, and as its -T takes one. */
export function toLogTime(clock: Date): string {
  return clock.toISOString().slice(5, 23).replace('T', ' ');
}

/** Log times have no year, so December is taken to come before January. */
export function isEarlier(time: string, other: string): boolean {
  const monthsApart = Math.abs(Number(time.slice(0, 2)) - Number(other.slice(0, 2)));
  return monthsApart > 6 ? time > other : time < other;
}
