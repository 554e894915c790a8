import { findPackage } from '@main/device/apps/app-index';
import { launchApp, stopApp as forceStop } from '@main/device/apps/lifecycle';
import type * as specs from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import { throwIfLocked } from '../locked';
import type { ActionOf } from '../perform';
import type { Step } from '../step';

const launchMs = 5000;
const maxShellBytes = 1024 * 1024;

async function findApp({ app }: { app: string }, step: Step): Promise<void> {
  step.value = await findPackage(step.phone.adb, app, step.context.signal);
}

export async function awaitFront(step: Step, name: string): Promise<void> {
  const { foreground } = await step.phone.screen.waitFor((now) => now.foreground?.package === name, {
    tree: false,
    timeoutMs: launchMs,
    signal: step.context.signal,
  });
  const arrived = foreground?.package === name;
  if (!foreground) await throwIfLocked(step);
  // A permission dialog or a sign-in of another package may rightly stand in front of it.
  step.checks.push({
    description: `${name} opened`,
    passed: arrived || null,
    detail: arrived ? null : `${foreground?.package ?? 'No app'} is in front.`,
    own: true,
  });
}

export const launch: ActionOf<typeof specs.launch> = {
  prepare: findApp,
  perform: async (_, step) => {
    const { adb, displayId } = step.phone;
    const name = String(step.value);
    await step.sendCommand((signal) => launchApp(adb, name, { displayId, signal }));
    await awaitFront(step, name);
  },
};

export const stopApp: ActionOf<typeof specs.stopApp> = {
  prepare: findApp,
  perform: (_, step) => step.sendCommand((signal) => forceStop(step.phone.adb, String(step.value), signal)),
};

export const shell: ActionOf<typeof specs.shell> = {
  perform: async ({ line, timeoutMs }, step) => {
    let exitCode: number | null = null;
    await step.sendCommand(async (signal) => {
      const result = await step.phone.adb.runLine(line, { timeoutMs, maxBytes: maxShellBytes, signal });
      step.value = result.stdout + result.stderr;
      exitCode = result.exitCode;
      if (result.cut) step.warnings.push('The output was cut at 1 MiB.');
    });
    if (exitCode) throw new TapscopeError('shell-failed', `The shell line exited with ${String(exitCode)}.`);
  },
};
