import { create } from 'zustand';

export type DeviceDialog = 'connect' | 'pair' | 'check';

export const useDeviceDialog = create<{ open: DeviceDialog | null }>(() => ({ open: null }));

export function showDeviceDialog(open: DeviceDialog | null): void {
  useDeviceDialog.setState({ open });
}
