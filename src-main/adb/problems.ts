import type { DeviceState } from '@shared/devices';
import { TapscopeError } from '@shared/errors';

export type Trouble = Exclude<DeviceState, 'ready' | 'connecting'>;

const NO_PERMISSION_CURES: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'Install the udev rules (on Debian and Ubuntu: sudo apt install android-sdk-platform-tools-common), ' +
    'join the plugdev group, then replug the cable.',
  win32: 'Install the Google USB driver or bind WinUSB to the ADB interface, then replug the cable.',
};

const TROUBLES: Record<Trouble, { what: string; cure: string }> = {
  unauthorised: {
    what: 'has not allowed this computer',
    cure: 'Unlock the phone and accept "Allow USB debugging". If no prompt shows, revoke USB debugging authorisations in Developer options and reconnect.',
  },
  offline: {
    what: 'is offline',
    cure: 'Check the cable or the network, and that USB debugging is on. Tapscope reconnects by itself.',
  },
  busy: {
    what: 'is held by another program',
    cure: 'Close that program. If it is an adb server on another port, point ADB_SERVER_SOCKET at it.',
  },
  'no-permission': {
    what: 'cannot be opened by this user',
    cure:
      NO_PERMISSION_CURES[process.platform] ?? 'Allow the accessory in the system settings, then replug it.',
  },
};

/** The error's code is the state that the device list shows. */
export function troubleError(
  trouble: Trouble,
  serial: string,
  detail?: string,
  cure?: string,
): TapscopeError {
  const { what, cure: usual } = TROUBLES[trouble];
  return new TapscopeError(trouble, `${serial} ${what}${detail ? `: ${detail}` : ''}.`, {
    cure: cure ?? usual,
  });
}

export function isTrouble(code: string): code is Trouble {
  return Object.hasOwn(TROUBLES, code);
}

export function disconnectedError(serial: string): TapscopeError {
  return new TapscopeError('disconnected', `${serial} is disconnected.`, { cure: TROUBLES.offline.cure });
}
