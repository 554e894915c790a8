import { deviceList, type DeviceInfo } from '@shared/devices';
import { deviceSettings } from '@shared/settings/devices';
import { useSettings, useTopic } from '../bridge';
import { useWorkspace } from './workspace';

export interface NamedDevice extends DeviceInfo {
  /** What the person calls it, or else its model or serial. */
  name: string;
}

export function useDevices(): NamedDevice[] {
  const [{ names }] = useSettings(deviceSettings);
  return (useTopic(deviceList)?.devices ?? []).map((device) => ({
    ...device,
    name: names[device.serial] || (device.model ?? device.serial),
  }));
}

export function useShownDevice(): NamedDevice | undefined {
  const serial = useWorkspace((workspace) => workspace.device);
  return useDevices().find((device) => device.serial === serial);
}

/** The phones that could be shown in place of this one. */
export function useOtherReadyDevices(): NamedDevice[] {
  const serial = useWorkspace((workspace) => workspace.device);
  return useDevices().filter((device) => device.state === 'ready' && device.serial !== serial);
}
