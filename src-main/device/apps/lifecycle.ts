import type { AdbLink, ShellResult } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';
import { runForAllUsers, userOption } from './users';

export interface StartOptions {
  displayId?: number;
  signal?: AbortSignal;
}

const manageMs = 120_000;
const main = ['-a', 'android.intent.action.MAIN'];
const launcher = 'android.intent.category.LAUNCHER';
const tvLauncher = 'android.intent.category.LEANBACK_LAUNCHER';

const printed = ({ stdout, stderr }: ShellResult): string => `${stdout}\n${stderr}`.trim();

/** `am` exits 0 on most failures, so its words decide. */
function failureOf(result: ShellResult): string | null {
  const errors = printed(result).match(/^(Error:|Security exception|java\.lang\.\w+).*/gm);
  return errors?.join(' ').trim() ?? (result.exitCode ? printed(result) : null);
}

async function start(adb: AdbLink, what: string, intent: string[], options: StartOptions): Promise<void> {
  const display = options.displayId ? ['--display', String(options.displayId)] : [];
  const failure = failureOf(await adb.run(['am', 'start', ...display, ...intent], options));
  if (failure === null) return;
  throw new TapscopeError('launch-failed', `Android did not open ${what}. ${failure}`, {
    cure: 'Check that an installed, enabled app handles it.',
  });
}

export async function launcherActivity(
  adb: AdbLink,
  name: string,
  signal?: AbortSignal,
  category = launcher,
): Promise<string | undefined> {
  const user = await userOption(adb, signal);
  const words = ['cmd', 'package', 'resolve-activity', '--brief', ...user, ...main, '-c', category, name];
  const { stdout } = await adb.run(words, { signal });
  // An app with two launcher entries resolves to the system's chooser, which is of another package.
  return stdout.split(/\s+/).find((word) => word.startsWith(`${name}/`));
}

export interface LaunchOptions extends StartOptions {
  /** What `launcherActivity` has given, if it was asked ahead. */
  component?: string;
  /** In place of the launcher's. A name that begins with a dot lies in the app's package. */
  activity?: string;
  /** A fraction is a Float, and `{ double: 1.5 }` a Double. */
  extras?: Record<string, unknown>;
  /** The option of `am` for a Double, where that is not `--ed`. */
  double?: string;
}

function extraWords([key, value]: [string, unknown], asDouble = '--ed'): string[] {
  if (typeof value === 'boolean') return ['--ez', key, String(value)];
  const { double } = Object(value) as { double?: unknown };
  if (typeof double === 'number') return [asDouble, key, String(double)];
  if (typeof value !== 'number')
    return ['--es', key, typeof value === 'string' ? value : JSON.stringify(value)];
  return [
    Number.isInteger(value) ? (Math.abs(value) < 2 ** 31 ? '--ei' : '--el') : '--ef',
    key,
    String(value),
  ];
}

export async function launchApp(adb: AdbLink, name: string, options: LaunchOptions = {}): Promise<void> {
  const extras = Object.entries(options.extras ?? {}).flatMap((extra) => extraWords(extra, options.double));
  if (options.activity) {
    const component = `${name}/${options.activity}`;
    return start(adb, component, ['-n', component, ...extras], options);
  }
  for (const category of [launcher, tvLauncher]) {
    const component = options.component ?? (await launcherActivity(adb, name, options.signal, category));
    if (component) return start(adb, name, [...main, '-c', category, '-n', component, ...extras], options);
  }
  // monkey comes last: it turns auto-rotate on, and knows only the default display.
  if (!options.displayId && extras.length === 0) {
    const words = ['monkey', '-p', name, '-c', launcher, '-c', tvLauncher, '--pct-syskeys', '0', '1'];
    if (/Events injected: 1/.test(printed(await adb.run(words, options)))) return;
  }
  throw new TapscopeError('launch-failed', `${name} has no launcher screen that Android can open here.`, {
    cure: 'Enable the app if it is disabled, or open one of its deep links.',
  });
}

export function openLink(
  adb: AdbLink,
  url: string,
  options: StartOptions & { package?: string } = {},
): Promise<void> {
  const handler = options.package ? ['-p', options.package] : [];
  return start(adb, url, ['-a', 'android.intent.action.VIEW', '-d', url, ...handler], options);
}

/** `kill` ends only the processes that are in the background, as Android does when memory is short. */
export async function stopApp(
  adb: AdbLink,
  name: string,
  signal?: AbortSignal,
  verb: 'force-stop' | 'kill' = 'force-stop',
): Promise<void> {
  const failure = failureOf(
    await adb.run(['am', verb, ...(await userOption(adb, signal)), name], { signal }),
  );
  if (failure !== null) throw new TapscopeError('failed', `Android did not stop ${name}. ${failure}`);
}

function requireSuccess(verb: 'clear' | 'uninstall', name: string, result: ShellResult): void {
  const output = printed(result);
  if (/^Success/m.test(output)) return;
  const reason = /^java\.lang\..*/m.exec(output)?.[0] ?? output;
  throw new TapscopeError('failed', `Android refused to ${verb} ${name}: ${reason}.`, {
    cure: "System and device-admin apps are protected. Try it from the app's page in the phone's Settings.",
  });
}

export async function clearApp(adb: AdbLink, name: string, signal?: AbortSignal): Promise<void> {
  const words = ['pm', 'clear', ...(await userOption(adb, signal)), name];
  requireSuccess('clear', name, await adb.run(words, { signal, timeoutMs: manageMs }));
}

export async function uninstallApp(adb: AdbLink, name: string, signal?: AbortSignal): Promise<void> {
  const result = await runForAllUsers(adb, ['uninstall', name], { signal, timeoutMs: manageMs });
  requireSuccess('uninstall', name, result);
}
