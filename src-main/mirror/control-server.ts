import type { DeviceLink } from '@main/adb/device-link';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { describeError, toErrorInfo } from '@shared/errors';
import { ControlChannel } from './control-channel';

const RETRY_MS = 60_000;
/** A server that dies this soon after starting would swallow input if it were started again and again. */
const SHORT_LIFE_MS = 1000;

/** Starts the control-only server when it is needed, and again after it has ended. */
export class ControlServer {
  /** Announces each time the server logs that Android refused its input. */
  readonly denials = new Changes();
  readonly #adb: DeviceLink;
  readonly #displayId: number;
  readonly #closing = new AbortController();
  readonly #stopListening: () => void;
  #starting: Promise<ControlChannel | null> | undefined;
  #stopping: Promise<unknown> | undefined;
  #failure: { reason: string; at: number } | undefined;
  #shortLives = 0;

  constructor(adb: DeviceLink, displayId: number) {
    this.#adb = adb;
    this.#displayId = displayId;
    this.#stopListening = adb.changes.listen(() => !adb.connected && this.retry());
  }

  /** Why there is no channel. */
  get failure(): string | null {
    return this.#failure?.reason ?? null;
  }

  /** Null where scrcpy cannot run. */
  channel(): Promise<ControlChannel | null> {
    if (this.#failure && monotonicNow() - this.#failure.at < RETRY_MS) return Promise.resolve(null);
    return (this.#starting ??= this.#start());
  }

  retry(): void {
    this.#failure = undefined;
    this.#shortLives = 0;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#stopListening();
    await (await this.#starting)?.close();
    await this.#stopping;
  }

  async #start(): Promise<ControlChannel | null> {
    try {
      const { signal } = this.#closing;
      const channel = await ControlChannel.start(this.#adb, this.#displayId, signal, () =>
        this.denials.announce(),
      );
      const startedAt = monotonicNow();
      this.#failure = undefined;
      channel.ended.addEventListener('abort', () => {
        this.#starting = undefined;
        this.#stopping = Promise.all([this.#stopping, channel.close()]).then(() => {});
        this.#shortLives = monotonicNow() - startedAt < SHORT_LIFE_MS ? this.#shortLives + 1 : 0;
        if (this.#shortLives >= 2) this.#fail(channel.ended.reason);
      });
      return channel;
    } catch (error) {
      this.#starting = undefined;
      this.#fail(error);
      return null;
    }
  }

  #fail(error: unknown): void {
    if (!this.#adb.connected || toErrorInfo(error).code === 'disconnected') return;
    this.#failure = { reason: describeError(error), at: monotonicNow() };
  }
}
