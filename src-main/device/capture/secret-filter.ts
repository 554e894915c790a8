import { setTimeout as sleep } from 'node:timers/promises';
import { logged } from '@main/support/debug-log';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import type { VideoPacket } from '@shared/video';
import type { Phone } from '../phone';

const KEYFRAME_MS = 15_000;

export interface FilteredWatcher {
  /** `at` is when the packet arrived. It may have been held back since. */
  packet(packet: VideoPacket, at: number): void;
  leftOut?(): void;
}

/**
 * Keeps typed secrets out of video that is saved or sent on. Compressed frames cannot be painted over, so once a secret
 * has been typed they are held back, and passed on only when the trees before and after them both show none.
 */
export class SecretFilter {
  readonly #phone: Pick<Phone, 'secrets' | 'screen' | 'video'>;
  readonly #watcher: FilteredWatcher;
  readonly #held: Array<{ packet: VideoPacket; at: number; isTyping: boolean }> = [];
  readonly #passed = new Changes();
  #checking: Promise<void> | null = null;
  #wasClear: boolean;
  /** A frame was left out, and those that follow depend on it. */
  #needsKeyframe = false;
  #closed = false;

  constructor(phone: Pick<Phone, 'secrets' | 'screen' | 'video'>, watcher: FilteredWatcher) {
    this.#phone = phone;
    this.#watcher = watcher;
    this.#wasClear = phone.secrets.areas?.length === 0;
    phone.secrets.filming++;
  }

  readonly packet = (packet: VideoPacket): void => {
    const { isAlert, typings } = this.#phone.secrets;
    this.#held.push({ packet, at: monotonicNow(), isTyping: typings.size > 0 });
    if (this.#checking || isAlert || !this.#wasClear) this.#checking ??= this.#check();
    else this.#pass(this.#held.length, true);
  };

  /** What follows a secret is kept only from a keyframe on, so a video that is to end soon after one waits for it. */
  async catchUp(): Promise<void> {
    const { secrets, video } = this.#phone;
    const isBehind = (): boolean => this.#needsKeyframe || this.#held.some(({ isTyping }) => isTyping);
    if (!isBehind() || video.state.mode !== 'live' || !(await this.#isClear())) return;
    video.requestKeyframe();
    await this.#passed.until(() => !isBehind() || secrets.areas?.length !== 0, KEYFRAME_MS);
  }

  /** Resolves when every packet so far has been passed on or left out. */
  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await this.#checking;
    this.#phone.secrets.filming--;
  }

  async #check(): Promise<void> {
    const { secrets, screen, video } = this.#phone;
    while (this.#held.length > 0) {
      const wasTyping = this.#held.some(({ isTyping }) => isTyping);
      const count = this.#held.length;
      // A still screen sends no later frame that would have it looked at again.
      if (wasTyping) await Promise.all(secrets.typings);
      const isClear = await this.#isClear();
      const goesOn = this.#wasClear && !wasTyping;
      this.#pass(count, isClear && goesOn);
      this.#wasClear = isClear;
      if (!isClear || goesOn) continue;
      // What is still on its way is from before that tree.
      if (!this.#closed) await sleep(screen.mostLagMs);
      this.#wasClear = !this.#held.some(({ isTyping }) => isTyping);
      if (!this.#wasClear) continue;
      this.#pass(this.#held.length, false);
      if (!this.#closed) video.requestKeyframe();
    }
    this.#checking = null;
  }

  #isClear(): Promise<boolean> {
    return this.#phone.secrets.isClear().catch(logged('read a tree for video', false));
  }

  #pass(count: number, isClear: boolean): void {
    for (const { packet, at } of this.#held.splice(0, count)) {
      if (packet.type === 'frame')
        this.#needsKeyframe = !isClear || (this.#needsKeyframe && !packet.keyframe);
      if (packet.type === 'frame' && this.#needsKeyframe) this.#watcher.leftOut?.();
      else this.#watcher.packet(packet, at);
    }
    this.#passed.announce();
  }
}
