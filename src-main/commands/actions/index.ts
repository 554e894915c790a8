import type { Command } from '../command';
import type { Services } from '../services';
import { createDeviceActionCommands } from './device';
import { createScrollCommands } from './scrolling';
import { createShorthandCommands } from './shorthands';
import { createTouchCommands } from './touch';
import { createTypingCommands } from './typing';
import { createWaitingCommands } from './waiting';

export function createActionCommands(services: Services): Command[] {
  return [
    ...createTouchCommands(services),
    ...createScrollCommands(services),
    ...createTypingCommands(services),
    ...createDeviceActionCommands(services),
    ...createWaitingCommands(services),
    ...createShorthandCommands(),
  ];
}
