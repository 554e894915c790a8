import type { Command, Services } from '../command';
import { appCommands } from './apps';
import { createDeviceControlCommands } from './controls';
import { diagnosticCommands } from './diagnostics';
import { fileCommands } from './files';
import { createLogCommands } from './logs';
import { createRecordingCommands } from './recording';
import { createTerminalCommands } from './terminal';
import { createTraceCommands } from './traces';

export function createToolboxCommands(services: Services): Command[] {
  return [
    ...appCommands,
    ...createDeviceControlCommands(services),
    ...fileCommands,
    ...createTerminalCommands(),
    ...diagnosticCommands,
    ...createLogCommands(services),
    ...createRecordingCommands(services),
    ...createTraceCommands(services),
  ];
}
