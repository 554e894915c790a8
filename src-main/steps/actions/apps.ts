import { findPackage, guessPackage, listApps } from '@main/device/apps/app-index';
import * as lifecycle from '@main/device/apps/lifecycle';
import { isLink } from '@shared/apps';
import * as specs from '@shared/commands/actions';
import type * as verbs from '@shared/commands/flow-verbs';
import { describeError, TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { findNode } from '@shared/tree/match';
import type { Selector } from '@shared/tree/selector';
import { throwIfLocked } from '../locked';
import type { ActionOf } from '../perform';
import type { Step } from '../step';

const launchMs = 5000;
const maxShellBytes = 1024 * 1024;

async function findApp({ app }: { app: string }, step: Step): Promise<void> {
  step.value = await findPackage(step.phone.adb, app, step.context.signal);
}

async function awaitFront(step: Step, name: string): Promise<void> {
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

const partsOf = (app: string): string[] => (/^\w+(\.\w+)+\/[\w.$]+$/.test(app) ? app.split('/') : [app]);

/** An app, one of its activities, or a link. */
export const launch: ActionOf<typeof specs.launch, string | undefined> = {
  // Gives the launcher's activity, which is asked for beside the list of packages.
  prepare: async ({ app }, step) => {
    if (isLink(app)) return undefined;
    const [{ adb }, [name = app, activity]] = [step.phone, partsOf(app)];
    const guess = activity ? undefined : guessPackage(adb, name);
    const [component] = await Promise.all([
      guess && lifecycle.launcherActivity(adb, guess, step.context.signal),
      findApp({ app: name }, step),
    ]);
    return guess === step.value ? component : undefined;
  },
  perform: async ({ app, extras }, step, component) => {
    const { adb, displayId } = step.phone;
    if (isLink(app)) return openLink.perform({ url: app }, step);
    const name = String(step.value);
    const [, activity] = partsOf(app);
    const start = (double?: string): Promise<void> =>
      step.sendCommand((signal) =>
        lifecycle.launchApp(adb, name, { displayId, signal, activity, extras, double, component }),
      );
    await start().catch((error: unknown) => {
      if (!/Unknown option: --ed/.test(describeError(error))) throw error;
      step.warnings.push("This Android's shell cannot pass a Double, so decimal arguments went as Float.");
      return start('--ef');
    });
    await awaitFront(step, name);
  },
};

const browsers = ['com.android.chrome', 'org.mozilla.firefox'];
const chooser = /^(android|com\.android\.intentresolver)$/;
const chromeWelcome = ['com.android.chrome:id/terms_accept', 'com.android.chrome:id/negative_button'];

/**
 * Answers Android's question of which app is to open a link, and those of Chrome's first start, as `autoVerifyApp`
 * in Maestro's AndroidDriver.kt does.
 */
async function chooseApp(step: Step, label: string | null | undefined): Promise<void> {
  const shows = ({ tree, geometry }: Observation, target: Selector): boolean =>
    tree !== null && findNode(tree, target, geometry).outcome === 'match';
  await step.settle();
  const first = await step.look();
  const answers: Selector[] = chromeWelcome.map((id) => ({ id }));
  // The app that was used last is named in the title, "Open with Shop". Any other's "Just once" is left alone.
  if (
    label &&
    chooser.test(first.foreground?.package ?? '') &&
    shows(first, { text: label, where: { match: 'part' } })
  )
    answers.unshift({ text: label, where: { match: 'whole' } }, { id: 'android:id/button_once' });
  const { approved, optional } = step.options;
  for (const target of answers) {
    if (!shows(await step.look(), target)) continue;
    const { error } = await step.context.call(specs.tap, { target }, { step: { approved, optional } });
    if (error) throw TapscopeError.from(error);
  }
}

export const openLink: ActionOf<typeof verbs.openLink> = {
  perform: async ({ url, browser, chooseApp: chosen }, step) => {
    const { adb, displayId } = step.phone;
    const apps = browser || chosen ? (await listApps(adb, step.context.signal)).apps : [];
    const handler = browsers.find((name) => browser && apps.some((app) => app.package === name));
    await step.sendCommand((signal) => lifecycle.openLink(adb, url, { displayId, signal, package: handler }));
    if (chosen) await chooseApp(step, apps.find((app) => app.package === chosen)?.label);
  },
};

export const killApp: ActionOf<typeof verbs.killApp> = {
  perform: ({ app }, step) =>
    step.sendCommand((signal) => lifecycle.stopApp(step.phone.adb, app, signal, 'kill')),
};

export const stopApp: ActionOf<typeof specs.stopApp> = {
  prepare: findApp,
  perform: (_, step) =>
    step.sendCommand((signal) => lifecycle.stopApp(step.phone.adb, String(step.value), signal)),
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
    if (exitCode) throw new TapscopeError('failed', `The shell line exited with ${String(exitCode)}.`);
  },
};
