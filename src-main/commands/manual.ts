import { createManualInput } from '@main/steps/manual/manual-input';
import { manualKey, manualRotate, manualText, manualTouch, manualWheel } from '@shared/commands/manual';
import { implement, type Command, type Services } from './command';

export function createManualCommands(services: Services): Command[] {
  const { touch, wheel, key, text, rotate } = createManualInput(services);
  return [
    implement(manualTouch, touch),
    implement(manualWheel, wheel),
    implement(manualKey, key),
    implement(manualText, text),
    implement(manualRotate, rotate),
  ];
}
