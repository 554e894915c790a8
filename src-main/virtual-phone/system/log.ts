import { EventEmitter } from 'node:events';

export interface LogEntry {
  time: number;
  pid: number;
  level: string;
  tag: string;
  message: string;
  buffer: 'main' | 'system' | 'crash';
}

export type NewEntry = Pick<LogEntry, 'tag' | 'message'> & Partial<LogEntry>;

export const SYSTEM_SERVER_PID = 612;

const ENTRIES_KEPT = 20_000;
const FLOOD_LINES_PER_MS = 5;

export class Log extends EventEmitter<{ entry: [LogEntry] }> {
  entries: LogEntry[] = [];
  readonly #now: () => number;
  #flood: NodeJS.Timeout | undefined;

  constructor(now: () => number) {
    super();
    this.setMaxListeners(0);
    this.#now = now;
  }

  reset(): void {
    this.entries = [];
    this.write({ tag: 'SystemServer', message: 'Entered the Android system server!' });
    this.write({ tag: 'WifiService', level: 'D', message: 'Connected to "Home network"' });
    this.write({ tag: 'ActivityManager', message: 'Posting BOOT_COMPLETED user #0' });
  }

  write(given: NewEntry): void {
    const { tag, time = this.#now(), pid = SYSTEM_SERVER_PID, level = 'I', buffer = 'main' } = given;
    for (const message of given.message.split('\n')) {
      const entry = { time, pid, level, tag, message, buffer };
      if (this.entries.push(entry) > 2 * ENTRIES_KEPT) this.entries.splice(0, ENTRIES_KEPT);
      this.emit('entry', entry);
    }
  }

  flood(on: boolean): void {
    if (on === Boolean(this.#flood)) return;
    clearInterval(this.#flood);
    const start = performance.now();
    let count = 0;
    const catchUp = (): void => {
      for (const due = (performance.now() - start) * FLOOD_LINES_PER_MS; count < due; count++) {
        const message = `line ${count} of a busy service, which has rather a lot to say`;
        this.write({ tag: `Flood${count % 7}`, level: 'VDIW'[count % 4], message });
      }
    };
    this.#flood = on ? setInterval(catchUp, 20) : undefined;
  }
}
