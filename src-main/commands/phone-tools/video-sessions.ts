import type { Phone } from '@main/device/phone';
import type { Size } from '@shared/geometry/spaces';
import type { Unsubscribe } from '@shared/topics';
import { qualityPresets, type VideoQuality } from '@shared/video';

interface VideoSession {
  quality: VideoQuality;
  size: Size | null;
  frames: number;
  bytes: number;
  stop: Unsubscribe;
}

/** The video that outside callers keep running, one session for each display. */
export class VideoSessions {
  readonly #sessions = new Map<Phone, VideoSession>();

  qualityOf(phone: Phone): VideoQuality {
    return this.#sessions.get(phone)?.quality ?? qualityPresets.balanced;
  }

  describe(phone: Phone): object {
    const session = this.#sessions.get(phone);
    if (!session) return { running: false };
    const { quality, size, frames, bytes } = session;
    return { running: true, ...phone.video.state, quality, size, frames, bytes };
  }

  /** Resolves once the stream is live, or is known not to come. */
  start(phone: Phone, quality: VideoQuality, signal: AbortSignal): Promise<void> {
    // While the old quality is still asked for, the stream would keep it, and its size would be reported.
    this.stop(phone);
    return new Promise((resolve) => {
      const session: VideoSession = { quality, size: null, frames: 0, bytes: 0, stop: () => {} };
      this.#sessions.set(phone, session);
      signal.addEventListener('abort', () => resolve(), { once: true });
      session.stop = phone.video.watch(
        {
          packet: (packet) => {
            session.bytes += packet.data.length;
            if (packet.type === 'config') session.size = packet.size;
            else session.frames++;
            if (packet.type === 'frame') resolve();
          },
          state: ({ mode }) => {
            if (mode === 'fallback' || mode === 'waiting') resolve();
          },
        },
        quality,
      );
      if (phone.video.state.mode === 'fallback') resolve();
    });
  }

  stop(phone: Phone): void {
    this.#sessions.get(phone)?.stop();
    this.#sessions.delete(phone);
  }

  close(): void {
    for (const phone of this.#sessions.keys()) this.stop(phone);
  }
}
