import { EventEmitter } from 'node:events';
import { type Log, SYSTEM_SERVER_PID } from './log';

export interface Process {
  pid: number;
  user: string;
  name: string;
  line: string;
  /** Only commands that a host started can be killed. */
  kill?: () => void;
}

export const ADBD_PID = 455;
export const APPIUM_SERVER = 'io.appium.uiautomator2.server';

const daemon = (pid: number, user: string, name: string): Process => ({ pid, user, name, line: name });
/** Other tools' processes. The two servers hold UiAutomation. */
const FOREIGN = {
  appium: daemon(1900, 'u0_a99', APPIUM_SERVER),
  idleApp: daemon(1902, 'u0_a98', 'com.github.uiautomator'),
  mobileMcp: {
    ...daemon(1901, 'shell', 'app_process'),
    line: 'app_process / com.mobilenext.mobilecli.DeviceServer',
  },
};
const SYSTEM = [
  daemon(1, 'root', 'init'),
  daemon(388, 'system', 'surfaceflinger'),
  daemon(ADBD_PID, 'shell', 'adbd'),
  daemon(SYSTEM_SERVER_PID, 'system', 'system_server'),
  daemon(903, 'u0_a101', 'com.android.systemui'),
];

export function appId(packageName: string): number {
  return 110 + (Buffer.from(packageName).reduce((sum, byte) => sum * 31 + byte, 0) % 797);
}

/** Emits `stop` when an app is stopped. */
export class Processes extends EventEmitter<{ stop: [pid: number] }> {
  readonly #log: Log;
  readonly #running = new Map<number, Process>();
  #nextPid = 2000;

  constructor(log: Log) {
    super();
    this.#log = log;
  }

  /** Ends the apps. What hosts are running goes on. */
  reset(): void {
    for (const { pid, name, kill } of this.#running.values()) {
      if (!kill && name !== APPIUM_SERVER) this.#running.delete(pid);
    }
  }

  all(): Process[] {
    return [...SYSTEM, ...this.#running.values()];
  }

  commands(): Process[] {
    return this.all().filter((process) => process.kill);
  }

  pidOf(name: string): number | undefined {
    return this.all().find((process) => process.name === name)?.pid;
  }

  startCommand(argv: string[], kill: () => void): number {
    const pid = this.#nextPid++;
    this.#running.set(pid, { pid, user: 'shell', name: argv[0] ?? '', line: argv.join(' '), kill });
    return pid;
  }

  end(pid: number): void {
    this.#running.delete(pid);
  }

  /** Returns the pid of the app, running already or not. */
  startApp(packageName: string, activity = 'MainActivity'): number {
    const running = this.pidOf(packageName);
    if (running) return running;
    const pid = this.#nextPid++;
    const id = appId(packageName);
    this.#running.set(pid, daemon(pid, `u0_a${id}`, packageName));
    const message = `Start proc ${pid}:${packageName}/u0a${id} for next-top-activity {${packageName}/${packageName}.${activity}}`;
    this.#log.write({ tag: 'ActivityManager', buffer: 'system', message });
    this.#log.write({ tag: 'ActivityThread', level: 'D', pid, message: `Bound application ${packageName}` });
    return pid;
  }

  stopApp(packageName: string): void {
    const pid = this.pidOf(packageName);
    if (!pid || !this.#running.delete(pid)) return;
    const message = `Process ${packageName} (pid ${pid}) has died: fg  TOP`;
    this.emit('stop', pid);
    this.#log.write({ tag: 'ActivityManager', buffer: 'system', message });
  }

  setForeign(name: keyof typeof FOREIGN, running: boolean): void {
    if (running) this.#running.set(FOREIGN[name].pid, FOREIGN[name]);
    else this.end(FOREIGN[name].pid);
  }
}
