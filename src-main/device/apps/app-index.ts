import type { AdbLink } from '@main/adb/link';
import { type AppList, describeApp, type InstalledApp, matchApps } from '@shared/apps';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { readAppLabels } from './labels';
import { userOption } from './users';

const maxCandidates = 5;

/** Reading labels takes seconds, so a list is kept for as long as the same packages are installed. */
const known = new WeakMap<AdbLink, { packages: string; list: AppList }>();

async function listPackages(adb: AdbLink, flags: string[], signal?: AbortSignal): Promise<string[]> {
  const words = ['pm', 'list', 'packages', ...flags, ...(await userOption(adb, signal))];
  const { stdout, stderr } = await adb.run(words, { signal });
  const packages = [...stdout.matchAll(/^package:(\S+)/gm)].map(([, name = '']) => name).sort();
  if (packages.length === 0 && flags.length === 0) {
    throw new TapscopeError('failed', `The device listed no packages: ${(stderr || stdout).trim()}`, {
      cure: 'Wait until it has finished starting, and try again.',
    });
  }
  return packages;
}

async function indexApps(adb: AdbLink, packages: string[], signal?: AbortSignal): Promise<AppList> {
  const cached = known.get(adb);
  if (cached?.packages === packages.join()) return cached.list;
  let labelsMissing: string | null = null;
  const [system, labels] = await Promise.all([
    listPackages(adb, ['-s'], signal).then((names) => new Set(names)),
    readAppLabels(adb, signal).catch((error: unknown) => {
      signal?.throwIfAborted();
      labelsMissing = toErrorInfo(error).message;
      return new Map<string, string>();
    }),
  ]);
  const apps = packages.map((name) => ({
    package: name,
    label: labels.get(name) ?? null,
    system: system.has(name),
  }));
  const list = { apps, labelsMissing };
  // A failure may pass, as a dropped connection does, so it is not kept.
  if (labelsMissing === null) known.set(adb, { packages: packages.join(), list });
  return list;
}

/** What `findPackage` is likely to give, without asking the phone. */
export function guessPackage(adb: AdbLink, name: string): string | undefined {
  return name.includes('.') ? name : matchApps(known.get(adb)?.list.apps ?? [], name)[0]?.package;
}

export function forgetApps(adb: AdbLink): void {
  known.delete(adb);
}

export async function listApps(adb: AdbLink, signal?: AbortSignal): Promise<AppList> {
  return indexApps(adb, await listPackages(adb, [], signal), signal);
}

/** The one app of that label or package. Anything else is an error; `details.candidates` has up to five. */
export async function findApp(adb: AdbLink, name: string, signal?: AbortSignal): Promise<InstalledApp> {
  const packages = await listPackages(adb, [], signal);
  const { apps, labelsMissing } = await indexApps(adb, packages, signal);
  const [match, ...others] = matchApps(apps, name);
  if (!match) {
    throw new TapscopeError('no-such-app', `No installed app is called ${JSON.stringify(name)}.`, {
      cure: `${labelsMissing ? 'Labels cannot be read on this device, so give the package. ' : ''}\`tapscope apps list\` shows what is installed.`,
      windowCure: labelsMissing ? 'Labels cannot be read on this device, so give the package.' : '',
      details: { installed: apps.flatMap(({ label }) => label ?? []) },
    });
  }
  if (others.length === 0) return match;
  const candidates = [match, ...others].slice(0, maxCandidates);
  throw new TapscopeError(
    'ambiguous-app',
    `${others.length + 1} apps fit ${JSON.stringify(name)}: ${candidates.map(describeApp).join(', ')}.`,
    { cure: 'Give the package of the one you mean.', details: { candidates } },
  );
}

/** As `findApp`, without the cost of reading labels when the name is a package. */
export async function findPackage(adb: AdbLink, name: string, signal?: AbortSignal): Promise<string> {
  if (name.includes('.') && (await listPackages(adb, [], signal)).includes(name)) return name;
  return (await findApp(adb, name, signal)).package;
}

/** For what destroys data or reads one app's state, where a near match must not do. */
export async function requirePackage(adb: AdbLink, name: string, signal?: AbortSignal): Promise<void> {
  if ((await listPackages(adb, [], signal)).includes(name)) return;
  throw new TapscopeError('no-such-app', `The package ${JSON.stringify(name)} is not installed.`, {
    cure: 'Give the exact package; `tapscope apps list` shows them.',
    windowCure: 'Give the exact package.',
  });
}
