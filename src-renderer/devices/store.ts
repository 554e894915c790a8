import { create } from 'zustand';
import { readOnly, setter } from '../shell/read-only';

export type DeviceDialog = 'connect' | 'pair' | 'check';

const store = create<{ open: DeviceDialog | null }>(() => ({ open: null }));

export const useDeviceDialog = readOnly(store);
export const showDeviceDialog = setter(store, 'open');
