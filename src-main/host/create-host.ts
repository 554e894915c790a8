import { createAccessibilityCommands } from '@main/commands/accessibility';
import { createActionCommands } from '@main/commands/actions';
import { createAgentCommands } from '@main/commands/agent';
import { clipboardCommands } from '@main/commands/clipboard';
import type { Services } from '@main/commands/command';
import { createControlCommands } from '@main/commands/control';
import { createConvertCommand } from '@main/commands/convert';
import { createDeviceCommands } from '@main/commands/devices/commands';
import { createFlowCommands } from '@main/commands/flows';
import { createPaneCommands } from '@main/commands/flows-pane';
import { createInspectorCommands } from '@main/commands/inspector/commands';
import { createLongshotCommands } from '@main/commands/longshot';
import { createManualCommands } from '@main/commands/manual';
import { createModelCommands } from '@main/commands/models';
import { createOutsideAgentCommands } from '@main/commands/outside-agents/commands';
import { Jobs } from '@main/commands/outside-agents/jobs';
import { Sessions } from '@main/commands/outside-agents/sessions';
import { createActingTools } from '@main/commands/phone-tools/act';
import { createInspectingTools } from '@main/commands/phone-tools/inspect';
import { lookingTools } from '@main/commands/phone-tools/look';
import { createShotCommands } from '@main/commands/phone-tools/shots';
import { createStateTools } from '@main/commands/phone-tools/state';
import { presentingCommands } from '@main/commands/presenting';
import { createPromptCommands } from '@main/commands/prompts';
import { createRewindCommands } from '@main/commands/rewind/commands';
import { createRunsCommands } from '@main/commands/runs';
import { createSettingsCommands } from '@main/commands/settings/commands';
import { SettingsFile } from '@main/commands/settings/settings-file';
import { CommandTable } from '@main/commands/table';
import { createTapCommands } from '@main/commands/taps';
import { Together } from '@main/commands/together/commands';
import { appCommands } from '@main/commands/toolbox/apps';
import { deviceControlCommands } from '@main/commands/toolbox/controls';
import { diagnosticCommands } from '@main/commands/toolbox/diagnostics';
import { fileCommands } from '@main/commands/toolbox/files';
import { createLogCommands } from '@main/commands/toolbox/logs';
import { createRecordingCommands } from '@main/commands/toolbox/recording';
import { createTerminalCommands } from '@main/commands/toolbox/terminal';
import { createTraceCommands } from '@main/commands/toolbox/traces';
import { createVariantCommands } from '@main/commands/variants';
import { Phones } from '@main/device/phones';
import { RunStore } from '@main/runs/run-store';
import { Control } from '@main/steps/control/control';
import { Vault } from '@main/steps/vault';
import { logged, openDebugLog } from '@main/support/debug-log';
import { limitTime } from '@main/support/limit-time';
import type { SystemProxy } from '@main/support/network';
import { TapscopeError } from '@shared/errors';
import { controlSettings } from '@shared/settings/control';
import type { Secrets } from '@shared/settings/section';
import { Bus } from '@shared/topics';
import { limitPatternsBy } from '@shared/tree/patterns';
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
  set: async () => {
    throw new TapscopeError('unsupported', 'Keys can be saved only in the console.', {
      cure: 'Set TAPSCOPE_MODEL_API_KEY instead.',
    });
  },
};

/** Builds the command table and all that it works on. Nothing is connected until a command asks. */
export function createHost(options: HostOptions): Host {
  const { home, secrets = noSecrets, hasWindow = () => false, startHttpServer, systemProxy } = options;
  openDebugLog(home);
  limitPatternsBy(limitTime);
  const bus = new Bus();
  const settings = new SettingsFile(home, bus);
  const base = { home, bus, settings, secrets, hasWindow };
  const phones = new Phones(base);
  const vault = new Vault(secrets, settings, (secret) => runs.mask(secret));
  const runs: RunStore = new RunStore(base, vault);
  const control = new Control(base);
  const table = new CommandTable({
    phone: ({ device, display, env, surface }) =>
      surface === 'window' ? phones.getForWindow(device, display) : phones.get(device, display, env),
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
  const services: Services = { ...base, phones, runs, control, vault, table, onClose };
  const sessions: Sessions = new Sessions(services);
  const together: Together = new Together(services);
  const jobs = new Jobs();

  table.add([
    ...createSettingsCommands(services),
    ...createControlCommands(services),
    ...createDeviceCommands(services),
    ...createInspectorCommands(services),
    ...createAccessibilityCommands(services),
    ...createVariantCommands(services),
    ...createActionCommands(services),
    ...presentingCommands,
    ...createPromptCommands(services),
    ...createAgentCommands(services),
    ...createManualCommands(services),
    ...together.commands,
    ...createLongshotCommands(services),
    ...clipboardCommands,
    ...createStateTools(services),
    ...lookingTools,
    ...createInspectingTools(services),
    ...createActingTools(services),
    ...createShotCommands(services),
    ...(startHttpServer ? createHttpCommands(services, startHttpServer) : []),
    ...createRewindCommands(services),
    ...createRunsCommands(services),
    ...createTapCommands(services),
    createConvertCommand({ openSettings: () => Promise.resolve(settings) }),
    ...createModelCommands(services),
    ...appCommands,
    ...deviceControlCommands,
    ...fileCommands,
    ...createTerminalCommands(),
    ...diagnosticCommands,
    ...createLogCommands(services),
    ...createRecordingCommands(services),
    ...createTraceCommands(services),
    ...createFlowCommands(services),
    ...createPaneCommands(services),
    ...createVirtualCommands(services),
    ...createOutsideAgentCommands(services, sessions, jobs),
    createMcpConfigCommand(services),
  ]);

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
