import { createAccessibilityCommands } from '@main/commands/accessibility';
import { createVariantCommands } from '@main/commands/variants';
import { createActionCommands } from '@main/commands/actions';
import { createClipboardCommands } from '@main/commands/clipboard';
import { createAgentCommands } from '@main/commands/agent';
import { createControlCommands } from '@main/commands/control';
import { Control } from '@main/steps/control/control';
import { Vault } from '@main/steps/vault';
import { createDeviceCommands } from '@main/commands/devices/commands';
import { createCoordinatesCommands } from '@main/commands/coordinates';
import { createModelCommands } from '@main/commands/models';
import { createInspectorCommands } from '@main/commands/inspector/commands';
import { createLongshotCommands } from '@main/commands/longshot';
import { createManualCommands } from '@main/commands/manual';
import { createOutsideAgentCommands } from '@main/commands/outside-agents/commands';
import { Jobs } from '@main/commands/outside-agents/jobs';
import { Sessions } from '@main/commands/outside-agents/sessions';
import { createRunsCommands } from '@main/commands/runs';
import type { Services } from '@main/commands/command';
import { createSettingsCommands } from '@main/commands/settings/commands';
import { SettingsFile } from '@main/commands/settings/settings-file';
import { CommandTable } from '@main/commands/table';
import { Together } from '@main/commands/together/commands';
import { createToolboxCommands } from '@main/commands/toolbox/commands';
import { Phones } from '@main/device/phones';
import { createFlowCommands } from '@main/commands/flows';
import { createPaneCommands } from '@main/commands/flows-pane';
import { RunStore } from '@main/runs/run-store';
import { logged, openDebugLog } from '@main/support/debug-log';
import { limitTime } from '@main/support/limit-time';
import { limitPatternsBy } from '@shared/tree/patterns';
import type { SystemProxy } from '@main/support/network';
import { controlSettings } from '@shared/settings/control';
import { TapscopeError } from '@shared/errors';
import type { Secrets } from '@shared/settings/section';
import { Bus } from '@shared/topics';
import { createToolCommands } from '@main/commands/phone-tools/commands';
import { createHttpCommands, type StartHttpServer } from './http-commands';
import { createMcpConfigCommand } from './mcp-config';
import { createVirtualCommands } from './virtual-phone';

export interface Host extends Services {
  /** Resolves when no job runs, and the results have been fetched. */
  idle(this: void): Promise<void>;
  close(this: void): Promise<void>;
}

export interface HostOptions {
  home: string;
  secrets?: Secrets;
  hasWindow?: () => boolean;
  startHttpServer?: StartHttpServer;
  systemProxy?: SystemProxy;
}

const noSecrets: Secrets = {
  lasting: false,
  get: () => null,
  set: () =>
    Promise.reject(
      new TapscopeError('unsupported', 'Keys can be saved only in the console.', {
        cure: 'Set TAPSCOPE_MODEL_API_KEY instead.',
      }),
    ),
};

/** Builds the command table and all that it works on. Nothing is connected until a command asks. */
export function createHost({
  home,
  secrets = noSecrets,
  hasWindow = (): boolean => false,
  startHttpServer,
  systemProxy,
}: HostOptions): Host {
  openDebugLog(home);
  limitPatternsBy(limitTime);
  const bus = new Bus();
  const settings = new SettingsFile(home, bus);
  const phones = new Phones({ home, bus, settings });
  const runs = new RunStore({ home, bus, settings });
  const control = new Control({ bus, settings, hasWindow });
  const vault = new Vault(secrets, settings, runs);
  const table = new CommandTable({
    phone: ({ device, display, env, surface }) =>
      phones.get(device, display, surface === 'window' ? undefined : env),
    events: () => runs.outside,
    guard: (command, args, context) => {
      if (together.spreads(command, context)) return together.spread(command, args, context);
      const isAttended = context.yes || (context.surface === 'window' && context.actor === 'person');
      // The gate would go by defaults, in place of the user's mode and guarded words.
      if (!isAttended && !['read', 'host'].includes(command.spec.risk)) settings.trusted(controlSettings);
      return sessions.guard(command, args, context);
    },
    vault,
    systemProxy,
  });
  const cleanUps: Array<() => Promise<void> | void> = [() => phones.close(), () => runs.close()];
  const onClose: Services['onClose'] = (cleanUp) => void cleanUps.push(cleanUp);
  const services: Services = {
    home,
    bus,
    settings,
    secrets,
    vault,
    table,
    phones,
    runs,
    control,
    hasWindow,
    onClose,
  };

  const sessions: Sessions = new Sessions(services);
  const together: Together = new Together(services);
  const jobs = new Jobs();

  table.add(createSettingsCommands(services));
  table.add(createControlCommands(services));
  table.add(createDeviceCommands(services));
  table.add(createInspectorCommands(services));
  table.add(createAccessibilityCommands(services));
  table.add(createVariantCommands(services));
  table.add(createActionCommands(services));
  table.add(createAgentCommands(services));
  table.add(createManualCommands(services));
  table.add(together.commands);
  table.add(createLongshotCommands(services));
  table.add(createClipboardCommands());
  table.add(createToolCommands(services));
  if (startHttpServer) table.add(createHttpCommands(services, startHttpServer));
  table.add(createRunsCommands(services));
  table.add(createCoordinatesCommands(services));
  table.add(createModelCommands(services));
  table.add(createToolboxCommands(services));
  table.add([...createFlowCommands(services), ...createPaneCommands(services)]);
  table.add(createVirtualCommands(services));
  table.add([...createOutsideAgentCommands(services, sessions, jobs), createMcpConfigCommand(services)]);

  return {
    ...services,
    idle: () => jobs.idle(),
    async close() {
      control.stop();
      // One clean-up that fails, on a phone that is gone, must not keep the others from running.
      for (const cleanUp of cleanUps.splice(0).reverse())
        await Promise.resolve().then(cleanUp).catch(logged('clean up at exit'));
    },
  };
}
