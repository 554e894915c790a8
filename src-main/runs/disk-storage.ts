import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { logFailure, logged } from '@main/support/debug-log';
import { describeError } from '@shared/errors';
import type { AssetName, RunEvent } from '@shared/events';
import { isTextAsset, maskAsset, type LogStorage } from './event-log';
import type { Masker } from './masker';
import { assetPath, formatLog, runFiles } from './run-folder';

/** Evidence shows whatever was on the phone, so it is for the user's eyes alone. */
const ownerOnly = { mode: 0o600 };

/**
 * A run's folder while it is written. Writes are synchronous and an asset precedes the event that names it,
 * so whenever the process dies, every whole line on disk is complete with its assets. Each write is then
 * flushed to the disk in the background, and all of them before the run is reported as ended.
 */
export class DiskStorage implements LogStorage {
  /** After the first failed write nothing is added, so that the log has no holes. */
  failure: string | null = null;
  readonly #folder: string;
  readonly #log: string;
  readonly #assets = new Set<AssetName>();
  readonly #unflushed = new Set<string>();
  #flushing: string | null = null;
  #events: RunEvent[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    this.#log = join(folder, runFiles.events);
    mkdirSync(join(folder, runFiles.assets), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, runFiles.writer), String(process.pid));
    writeFileSync(this.#log, formatLog([]), ownerOnly);
  }

  append(event: RunEvent): void {
    this.#attempt(() => {
      this.#events.push(event);
      appendFileSync(this.#log, `${JSON.stringify(event)}\n`);
      void this.#flush(this.#log);
    });
  }

  has(name: AssetName): boolean {
    return this.#assets.has(name);
  }

  put(name: AssetName, content: Uint8Array | string): void {
    this.#attempt(() => {
      this.#assets.add(name);
      writeFileSync(assetPath(this.#folder, name), content, ownerOnly);
      void this.#flush(assetPath(this.#folder, name));
    });
  }

  remask(masker: Masker): void {
    const before = formatLog(this.#events);
    this.#events = this.#events.map((event) => masker.value(event));
    this.#replace(this.#log, () => [before, formatLog(this.#events)]);
    for (const name of [...this.#assets].filter(isTextAsset)) {
      const path = assetPath(this.#folder, name);
      this.#replace(path, () => {
        const text = readFileSync(path, 'utf8');
        return [text, maskAsset(name, text, masker)];
      });
    }
  }

  close(): void {
    for (const path of [this.#flushing ?? [], ...this.#unflushed].flat())
      this.#attempt(() => appendFileSync(path, '', { flush: true }));
    this.#unflushed.clear();
    rmSync(join(this.#folder, runFiles.writer), { force: true });
  }

  async #flush(written: string): Promise<void> {
    this.#unflushed.add(written);
    if (this.#flushing) return;
    for (const path of this.#unflushed) {
      this.#unflushed.delete((this.#flushing = path));
      await open(path, 'r+')
        .then((file) => file.datasync().finally(() => file.close()))
        .catch(logged('flush a run to the disk'));
    }
    this.#flushing = null;
  }

  #replace(path: string, change: () => [before: string, after: string]): void {
    const temporary = `${path}.new`;
    try {
      const [before, after] = change();
      if (before === after) return;
      try {
        writeFileSync(temporary, after, { ...ownerOnly, flush: true });
        renameSync(temporary, path);
      } catch (error) {
        // A full disk has no room for a second copy, and the secret must still go.
        logFailure('replace a masked file', error);
        rmSync(temporary, { force: true });
        writeFileSync(path, after);
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  #attempt(write: () => void): void {
    if (this.failure) return;
    try {
      write();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.failure ??= `The run's log stops early (${describeError(error)}). Free some disk space, or lower the limit under Settings, Runs.`;
  }
}
