import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { installedPath, isPackaged } from '@main/support/installation';
import { TapscopeError } from '@shared/errors';
import { isChromiumChatter, sandboxProblem } from './chromium';

export interface ElectronRuntime {
  path: string;
  source: string;
}

const executableName =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform as string] ??
  'electron';

export function electronPackageFolder(): string {
  return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
}

/** The user's override, then Electron's own download, then the runtime from conda-forge. */
export function findElectron(places: { npm?: string; conda?: string } = {}): ElectronRuntime | null {
  if (process.versions.electron) return { path: process.execPath, source: 'this app' };
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const path = join(override, executableName);
    if (existsSync(path)) return { path, source: 'ELECTRON_OVERRIDE_DIST_PATH' };
    throw new TapscopeError(
      'not-installed',
      `ELECTRON_OVERRIDE_DIST_PATH is set, but ${path} does not exist.`,
      {
        cure: 'Point it at the folder that holds the Electron executable, or unset it.',
      },
    );
  }
  const { npm = electronPackageFolder(), conda = installedPath('.runtime', 'electron') } = places;
  const pointer = join(npm, 'path.txt');
  const downloaded = existsSync(pointer) && join(npm, 'dist', readFileSync(pointer, 'utf8'));
  if (downloaded && existsSync(downloaded)) return { path: downloaded, source: "Electron's own download" };
  return existsSync(join(conda, 'electron'))
    ? { path: join(conda, 'electron'), source: 'conda-forge' }
    : null;
}

export function requireElectron(): string {
  const runtime = findElectron();
  if (runtime) return runtime.path;
  throw new TapscopeError('not-installed', 'The Electron runtime is not installed.', {
    cure: 'Run `tapscope setup`.',
  });
}

/** Chromium refuses to run its sandbox as root, and what the user chose for this process holds for the next. */
export function sandboxSwitches(): string[] {
  return process.getuid?.() === 0 || process.argv.includes('--no-sandbox') ? ['--no-sandbox'] : [];
}

export interface ElectronProcess {
  child: ChildProcessWithoutNullStreams;
  /** Resolves to the exit code, which is null after a signal. */
  exited: Promise<number | null>;
  /** Why it ended: a known cause, or else the last that it wrote to standard error. */
  failure(): TapscopeError;
}

/** Starts this app in a new Electron process. `onMessage` gets its standard error, less Chromium's chatter. */
export function spawnElectron(
  switches: string[],
  args: string[],
  onMessage?: (line: string) => void,
): ElectronProcess {
  const path = requireElectron();
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const app = isPackaged ? [] : [installedPath()];
  const child = spawn(path, [...app, ...switches, ...sandboxSwitches(), '--', ...args], {
    env: { ...env, ...(!process.versions.electron && { TAPSCOPE_NODE: process.execPath }) },
  });
  let lines: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    lines = [...lines.slice(-40), line];
    if (env.ELECTRON_ENABLE_LOGGING || !isChromiumChatter(line)) onMessage?.(line);
  });
  return {
    child,
    exited: once(child, 'close').then(([code]) => code as number | null),
    failure() {
      const own = lines.filter((line) => !isChromiumChatter(line));
      const said = (own.length > 0 ? own : lines.slice(-5)).join('\n');
      return (
        sandboxProblem(lines.join('\n'), join(dirname(path), 'chrome-sandbox')) ??
        new TapscopeError(
          'not-installed',
          said || `Electron ended with ${child.signalCode ?? child.exitCode}.`,
        )
      );
    },
  };
}
