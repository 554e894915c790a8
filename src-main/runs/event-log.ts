import { createHmac, randomBytes } from 'node:crypto';
import { monotonicNow } from '@shared/clock';
import type { AssetName, EventBody, RunEvent } from '@shared/events';
import type { Observation } from '@shared/observation';
import type { EventSink } from '@shared/ports';
import type { Unsubscribe } from '@shared/topics';
import { Masker } from './masker';

/** Where a log's events and assets are kept. No method throws: losing evidence must not derail an action. */
export interface LogStorage {
  append(event: RunEvent): void;
  has(name: AssetName): boolean;
  put(name: AssetName, content: Uint8Array | string): void;
  /** Masks what is already kept. */
  remask(masker: Masker): void;
}

export interface LogNeeds {
  publish(event: RunEvent): void;
  vault: { learn(secret: string, runId: string | null): void; distinct: Iterable<string> };
}

export function isTextAsset(name: AssetName): boolean {
  return name.endsWith('.json') || name.endsWith('.txt');
}

export function maskAsset(name: AssetName, text: string, masker: Masker): string {
  return name.endsWith('.json') ? masker.json(text) : masker.text(text);
}

/** Numbers, masks, stores and publishes events. */
export class EventLog implements EventSink {
  readonly runId: string | null;
  readonly masker: Masker;
  readonly #storage: LogStorage;
  readonly #needs: LogNeeds;
  // An asset keeps its name when a secret in it is masked later. A plain hash would let the secret be guessed.
  readonly #namingKey = randomBytes(16);
  /** For each logged observation, whether it has its picture. */
  readonly #pictured = new Map<string, boolean>();
  readonly #listeners = new Set<(event: EventBody) => void>();
  #sequence = 0;

  constructor(runId: string | null, storage: LogStorage, needs: LogNeeds) {
    this.runId = runId;
    this.#storage = storage;
    this.#needs = needs;
    this.masker = new Masker(needs.vault.distinct);
  }

  emit(body: EventBody): void {
    const event = {
      ...this.masker.value(body),
      runId: this.runId,
      sequence: this.#sequence++,
      at: monotonicNow(),
    };
    this.#storage.append(event);
    this.#needs.publish(event);
    for (const listener of this.#listeners) listener(event);
  }

  onEvent(listener: (event: EventBody) => void): Unsubscribe {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  attach(content: Uint8Array | string, extension: 'png' | 'jpg' | 'json' | 'txt'): AssetName {
    const hash = createHmac('sha256', this.#namingKey).update(content).digest('hex');
    const name = `${hash.slice(0, 24)}.${extension}`;
    if (this.#storage.has(name)) return name;
    const kept = isTextAsset(name) ? maskAsset(name, Buffer.from(content).toString(), this.masker) : content;
    this.#storage.put(name, kept);
    return name;
  }

  observed({ picture, tree, ...rest }: Observation): void {
    if (this.#pictured.get(rest.id) || (this.#pictured.has(rest.id) && !picture)) return;
    this.#pictured.set(rest.id, picture !== null);
    let stored = null;
    if (picture) {
      const { bytes, ...facts } = picture;
      stored = { ...facts, asset: this.attach(bytes, picture.mime === 'image/png' ? 'png' : 'jpg') };
    }
    this.emit({
      type: 'observation',
      observation: { ...rest, picture: stored, tree: tree && this.attach(JSON.stringify(tree), 'json') },
    });
  }

  secret(text: string): void {
    if (!this.masker.learn(text)) return;
    this.#storage.remask(this.masker);
    this.#needs.vault.learn(text, this.runId);
  }
}
