import type { AdbLink } from '@main/adb/link';
import type { Settings } from '@shared/settings/section';
import { failedTree, type TreeSource, type UiTree } from '@shared/tree/model';
import { DumpSource } from './dump-source';
import { ReadQueue } from './read-queue';
import type { Reading } from './source';

export type LiveSource = Exclude<TreeSource, 'file'>;

/** A device's tree sources. Android allows one UiAutomation client, so all its displays share one queue. */
export class DeviceSources {
  readonly queue = new ReadQueue<UiTree>();
  readonly #dump: DumpSource;

  constructor(adb: AdbLink, _settings: Settings) {
    this.#dump = new DumpSource(adb);
  }

  /** Only for a job of the queue. */
  async read(source: LiveSource, displayId: number, signal: AbortSignal): Promise<Reading> {
    if (source !== 'dump') return failedTree(`The ${source} source is not available. Use uiautomator dump.`);
    return this.#dump.read(displayId, signal);
  }

  release(): Promise<void> {
    return this.queue.alone(() => this.#dump.cleanUp());
  }
}

const devices = new WeakMap<AdbLink, DeviceSources>();

export function sourcesOf(adb: AdbLink, settings: Settings): DeviceSources {
  const sources = devices.get(adb) ?? new DeviceSources(adb, settings);
  devices.set(adb, sources);
  return sources;
}
