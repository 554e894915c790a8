import type { LogEntry } from '@shared/logs';
import type { DeviceProcess } from '../processes';

/** What a process is called between its fork and the moment it becomes an app. */
const unborn = /^(<pre-initialized>|usap(32|64)|zygote(64)?)$/;

function announcedProcess({ tag, message, pid }: LogEntry): DeviceProcess | null {
  let fields: Record<string, string | undefined> | undefined;
  if (tag === 'ActivityManager') {
    const started =
      /^Start proc (?<pid>\d+):(?<name>[^\s/]+)\//.exec(message) ??
      /^Start proc (?<name>\S+) for .*: pid=(?<pid>\d+)/.exec(message);
    fields = started?.groups;
  } else if (tag === 'AndroidRuntime') {
    fields = /^Process: (?<name>[^\s,]+), PID: \d+/m.exec(message)?.groups;
  }
  return fields?.name ? { pid: Number(fields.pid ?? pid), name: fields.name } : null;
}

/** Tells whose each pid is, which lets a package be followed across its restarts. */
export class ProcessNames {
  readonly #names = new Map<number, string>();
  #learned: Record<number, string> = {};

  learn(processes: DeviceProcess[]): void {
    for (const { pid, name } of processes) {
      if (unborn.test(name) || this.#names.get(pid) === name) continue;
      this.#names.set(pid, name);
      this.#learned[pid] = name;
    }
  }

  /** Entries must come in the log's order, because pids are reused. */
  label(entry: LogEntry): void {
    const announced = announcedProcess(entry);
    if (announced) this.learn([announced]);
    entry.process = this.#names.get(entry.pid) ?? null;
  }

  /** Also names the lines that a process wrote before the log told who it is. */
  labelAll(entries: LogEntry[]): void {
    for (const entry of entries) this.label(entry);
    for (const entry of entries) entry.process ??= this.#names.get(entry.pid) ?? null;
  }

  takeLearned(): Record<number, string> {
    const learned = this.#learned;
    this.#learned = {};
    return learned;
  }
}
