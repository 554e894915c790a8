import type { AssetName, RunEvent } from '@shared/events';
import { isTextAsset, maskAsset, type LogStorage } from './event-log';
import type { Masker } from './masker';

const maxEvents = 2000;
const maxAssetBytes = 64 * 2 ** 20;

/** The newest of what happens outside runs. */
export class MemoryStorage implements LogStorage {
  events: RunEvent[] = [];
  readonly #assets = new Map<AssetName, Uint8Array>();
  #bytes = 0;

  append(event: RunEvent): void {
    if (this.events.push(event) > maxEvents) this.events.shift();
  }

  has(name: AssetName): boolean {
    return this.#assets.has(name);
  }

  get(name: AssetName): Uint8Array | undefined {
    return this.#assets.get(name);
  }

  put(name: AssetName, content: Uint8Array | string): void {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    this.#bytes += bytes.length - (this.#assets.get(name)?.length ?? 0);
    this.#assets.set(name, bytes);
    for (const [oldest, { length }] of this.#assets) {
      if (this.#bytes <= maxAssetBytes) break;
      this.#assets.delete(oldest);
      this.#bytes -= length;
    }
  }

  remask(masker: Masker): void {
    this.events = this.events.map((event) => masker.value(event));
    for (const [name, bytes] of this.#assets) {
      if (isTextAsset(name)) this.put(name, maskAsset(name, Buffer.from(bytes).toString(), masker));
    }
  }
}
