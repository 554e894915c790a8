import * as actionShorthands from '@shared/commands/action-shorthands';
import * as actions from '@shared/commands/actions';
import * as agent from '@shared/commands/agent';
import * as clipboard from '@shared/commands/clipboard';
import * as longshot from '@shared/commands/longshot';
import * as control from '@shared/commands/control';
import * as devices from '@shared/commands/devices';
import * as flows from '@shared/commands/flows';
import * as coordinates from '@shared/commands/coordinates';
import * as inspector from '@shared/commands/inspector';
import * as models from '@shared/commands/models';
import * as runs from '@shared/commands/runs';
import * as apps from '@shared/commands/apps';
import * as diagnostics from '@shared/commands/diagnostics';
import * as files from '@shared/commands/files';
import * as logs from '@shared/commands/logs';
import * as recording from '@shared/commands/recording';
import * as traces from '@shared/commands/traces';
import type { CommandSpec } from '@shared/commands/spec';

/** The command line reads the declarations alone, so a forwarded call loads none of the handlers. */
const modules: object[] = [
  // One line for each file that declares a command offered to `cli`.
  actionShorthands,
  actions,
  agent,
  clipboard,
  control,
  devices,
  longshot,
  flows,
  coordinates,
  inspector,
  models,
  runs,
  apps,
  diagnostics,
  files,
  logs,
  recording,
  traces,
];

function isSpec(value: unknown): value is CommandSpec {
  return typeof value === 'object' && value !== null && 'offeredTo' in value && 'args' in value;
}

export const cliSpecs: CommandSpec[] = [
  ...new Set(modules.flatMap((module): unknown[] => Object.values(module))),
]
  .filter(isSpec)
  .filter(({ offeredTo }) => offeredTo.includes('cli'));
