import { create } from 'zustand';
import { readOnly } from '../shell/read-only';

export type DeviceDialog = 'connect' | 'pair' | 'check';

const store = create<{ open: DeviceDialog | null }>(() => ({ open: null }));

export const useDeviceDialog = readOnly(store);

export function showDeviceDialog(open: DeviceDialog | null): void {
  store.setState({ open });
}
