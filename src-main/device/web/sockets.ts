import type { AdbLink } from '@main/adb/link';
import { packageOfProcess } from '@shared/logs';

/** Browsers name their socket for no process. A Custom Tab is its browser's window, and has that package. */
const BROWSERS: Array<[app: RegExp, socket: string]> = [
  [
    /^(com\.android\.chrome|com\.chrome\.\w+|org\.chromium\.chrome|com\.brave\.browser\w*|com\.microsoft\.emmx)$/,
    'chrome_devtools_remote',
  ],
  [/^com\.sec\.android\.app\.sbrowser/, 'Terrace_devtools_remote'],
];

export interface FoundSocket {
  name: string;
  pid: number;
}

export function socketNames(unix: string): string[] {
  return [
    ...new Set(Array.from(unix.matchAll(/@(\S*_devtools_remote\S*)/g), ([, name = '']) => name)),
  ].sort();
}

/** Those of one app, by `ps`. */
export function socketsOf(app: string, names: string[], processes: string): FoundSocket[] {
  const pids = processes.split('\n').flatMap((line) => {
    const [pid = '', name = ''] = line.trim().split(/\s+/);
    return packageOfProcess(name) === app ? [Number(pid)] : [];
  });
  const browser = BROWSERS.find(([pattern]) => pattern.test(app))?.[1];
  return names.flatMap((name) => {
    const pid = Number(/_remote_(\d+)$/.exec(name)?.[1]);
    if (pids.includes(pid)) return { name, pid };
    return name === browser || name === `${app}_devtools_remote` ? { name, pid: pids[0] ?? 0 } : [];
  });
}

/** The DevTools sockets of all apps. */
export async function listSockets(adb: AdbLink): Promise<string[]> {
  return socketNames((await adb.run(['grep', 'devtools_remote', '/proc/net/unix'])).stdout);
}

export async function findSockets(adb: AdbLink, app: string, names: string[]): Promise<FoundSocket[]> {
  const [processes, main] = await Promise.all([
    adb.run(['ps', '-A', '-o', 'PID,NAME']),
    // Before Android 8, `ps` has other options and columns.
    adb.run(['pidof', app]),
  ]);
  return socketsOf(app, names, `${main.stdout.trim()} ${app}\n${processes.stdout}`);
}
