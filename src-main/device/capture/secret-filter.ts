import { setTimeout as sleep } from 'node:timers/promises';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { lastCharacterMs } from '@shared/rewind';
import type { VideoPacket } from '@shared/video';
import type { Phone } from '../phone';

/** Even on a quick phone, a frame is taken to arrive this long after the screen showed it. */
const leastLagMs = 300;

export interface FilteredWatcher {
  /** `lateMs` is how long the packet was held back. */
  packet(packet: VideoPacket, lateMs: number): void;
  leftOut?(): void;
}

/**
 * Keeps typed secrets out of video that is saved or sent on. Compressed frames cannot be painted over, so while a secret
 * may be near, they are held back, and passed on only when the trees before and after them both show none.
 */
export class SecretFilter {
  readonly #phone: Pick<Phone, 'secrets' | 'screen' | 'video'>;
  readonly #watcher: FilteredWatcher;
  #held: Array<{ packet: VideoPacket; at: number }> = [];
  #checking: Promise<void> | null = null;
  /** Frames from this time on are not known to show a secret. */
  #clearFrom = 0;
  /** A frame was left out, and those that follow depend on it. */
  #needsKeyframe = false;
  #closed = false;

  constructor(phone: Pick<Phone, 'secrets' | 'screen' | 'video'>, watcher: FilteredWatcher) {
    this.#phone = phone;
    this.#watcher = watcher;
    if (phone.secrets.areas?.length !== 0) this.#clearFrom = Infinity;
  }

  readonly packet = (packet: VideoPacket): void => {
    if (!this.#checking && !this.#phone.secrets.isNear) {
      if (this.#needsKeyframe && this.#clearFrom > 0) this.#phone.video.requestKeyframe();
      this.#clearFrom = 0;
      return this.#pass(packet, true, 0);
    }
    this.#held.push({ packet, at: monotonicNow() });
    this.#checking ??= this.#check();
  };

  /** Resolves when every packet so far has been passed on or left out. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#checking;
  }

  async #check(): Promise<void> {
    const { secrets, screen, video } = this.#phone;
    while (this.#held.length > 0) {
      const batch = this.#held.splice(0);
      const look = await screen.look({ since: monotonicNow() }).catch(logged('read a tree for video', null));
      const isClear = look?.tree?.status === 'ok' && secrets.areas?.length === 0;
      const wasClearFrom = this.#clearFrom;
      const lagMs = Math.max(leastLagMs, screen.lagMs ?? 0);
      this.#clearFrom = !isClear ? Infinity : Math.min(wasClearFrom, monotonicNow() + lagMs);
      const isTyping = (at: number): boolean =>
        secrets.typed.some(({ from, to }) => at >= from && at <= to + lastCharacterMs);
      for (const { packet, at } of batch)
        this.#pass(packet, at >= this.#clearFrom && !isTyping(at), monotonicNow() - at);
      if (!isClear || !this.#needsKeyframe || this.#closed) continue;
      const typedUntil = (secrets.typed.at(-1)?.to ?? 0) + lastCharacterMs;
      if (typedUntil === Infinity) continue;
      await sleep(Math.max(0, Math.max(this.#clearFrom, typedUntil) - monotonicNow()));
      video.requestKeyframe();
    }
    this.#checking = null;
  }

  #pass(packet: VideoPacket, isClear: boolean, lateMs: number): void {
    if (packet.type === 'frame') this.#needsKeyframe = !isClear || (this.#needsKeyframe && !packet.keyframe);
    if (packet.type === 'frame' && this.#needsKeyframe) this.#watcher.leftOut?.();
    else this.#watcher.packet(packet, lateMs);
  }
}
