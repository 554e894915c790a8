import { controlState, type DeviceControl } from '@shared/commands/control';
import type { Actor } from '@shared/events';
import { useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';

export const actorNames: Record<Actor, string> = {
  person: 'You',
  flow: 'A flow',
  model: 'The agent',
  'outside-agent': 'An outside agent',
};

/** Who has the device on the stage; undefined while it is free. */
export function useDeviceControl(): DeviceControl | undefined {
  const device = useWorkspace((workspace) => workspace.device);
  return useTopic(controlState)?.devices.find(({ serial }) => serial === device);
}
