import type { AdbLink } from '@main/adb/link';
import type { BlankCause } from '@shared/observation';
import { printed, readDisplays, readWindowState } from '../displays/read-display';

/** What the device itself gives as a reason for showing nothing. */
export async function askWhyBlank(adb: AdbLink, displayId: number): Promise<BlankCause | null> {
  const [displays, windows, power] = await Promise.all([
    readDisplays(adb),
    readWindowState(adb, displayId, true),
    printed(adb, 'dumpsys', 'power'),
  ]);
  if (/mWakefulness=(Asleep|Dozing)|mScreenOn=false|Display Power: state=(OFF|DOZE)/.test(power))
    return 'screen-off';
  const display = displays.find(({ id }) => id === displayId);
  // A folded phone keeps its other panel in the list, switched off.
  const shownElsewhere = displays.some(
    (other) => other !== display && other.on && other.hasContent && !other.private,
  );
  if (display && !display.on) return shownElsewhere ? 'wrong-display' : 'screen-off';
  if (windows.secureWindow) return 'secure-window';
  return display && !display.hasContent && shownElsewhere ? 'wrong-display' : null;
}
