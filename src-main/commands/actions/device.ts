import { findPackage } from '@main/device/apps/app-index';
import { launchApp, stopApp as forceStop } from '@main/device/apps/lifecycle';
import { launch, shell, stopApp } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import type { Command } from '../command';
import type { Services } from '../services';
import { pollScreen } from '../steps/checks';
import { implementStep, type Step } from '../steps/step';

const launchMs = 5000;
const maxShellBytes = 1024 * 1024;

async function awaitFront(step: Step, name: string): Promise<void> {
  const options = { tree: false, picture: false, timeoutMs: launchMs, signal: step.context.signal };
  const { foreground } = await pollScreen(step.phone, options, (now) => now.foreground?.package === name);
  const arrived = foreground?.package === name;
  // A permission dialog or a sign-in of another package may rightly stand in front of it.
  step.checks.push({
    description: `${name} opened`,
    passed: arrived || null,
    detail: arrived ? null : `${foreground?.package ?? 'No app'} is in front.`,
  });
}

export function createDeviceActionCommands(services: Services): Command[] {
  return [
    implementStep(services, launch, {
      caption: ({ app }) => `Open ${app}`,
      run: async ({ app }, step) => {
        const { adb, displayId } = step.phone;
        const name = await findPackage(adb, app, step.context.signal);
        step.value = name;
        await step.clear();
        await step.sendCommand((signal) => launchApp(adb, name, { displayId, signal }));
        await awaitFront(step, name);
      },
    }),
    implementStep(services, stopApp, {
      caption: ({ app }) => `Stop ${app}`,
      run: async ({ app }, step) => {
        const name = await findPackage(step.phone.adb, app, step.context.signal);
        step.value = name;
        await step.clear();
        await step.sendCommand((signal) => forceStop(step.phone.adb, name, signal));
      },
    }),
    implementStep(services, shell, {
      caption: () => 'Run a shell line',
      run: async ({ line, timeoutMs }, step) => {
        let exitCode: number | null = null;
        await step.sendCommand(async (signal) => {
          const result = await step.phone.adb.runLine(line, { timeoutMs, maxBytes: maxShellBytes, signal });
          step.value = result.stdout + result.stderr;
          exitCode = result.exitCode;
          if (result.cut) step.warnings.push('The output was cut at 1 MiB.');
        });
        if (exitCode)
          throw new TapscopeError('shell-failed', `The shell line exited with ${String(exitCode)}.`);
      },
    }),
  ];
}
