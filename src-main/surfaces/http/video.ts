import type { ServerResponse } from 'node:http';
import { SecretFilter } from '@main/device/capture/secret-filter';
import type { Phone } from '@main/device/phone';
import { scrcpyVersion } from '@main/mirror/server-file';
import { TapscopeError } from '@shared/errors';
import type { VideoQuality, VideoState } from '@shared/video';
import { VideoFeed } from './video-feed';

/** Resolves when the response has begun, and throws when there will be no video. */
export function streamVideo(
  phone: Phone,
  quality: VideoQuality,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const feed = new VideoFeed(response, () => phone.video.requestKeyframe());
  return new Promise((resolve, reject) => {
    const state = (now: VideoState): void => {
      if (now.mode !== 'fallback') return;
      if (response.headersSent) response.end();
      reject(
        new TapscopeError('no-video', `This device gives no video. ${now.reason}`, {
          cure: 'Poll /api/snapshot.',
        }),
      );
    };
    const filter = new SecretFilter(phone, {
      packet: (packet) => response.writableEnded || feed.push(packet),
    });
    const stop = phone.video.watch(
      {
        state,
        packet: (packet) => {
          if (response.writableEnded) return;
          if (!response.headersSent) {
            if (packet.type !== 'config') return;
            response.writeHead(200, {
              'Content-Type': 'application/octet-stream',
              'Cache-Control': 'no-store',
              'X-Video-Width': packet.size.width,
              'X-Video-Height': packet.size.height,
              'X-Scrcpy-Version': scrcpyVersion,
            });
            // The first frame may be long in coming, while a secret shows.
            response.flushHeaders();
            resolve();
          }
          filter.packet(packet);
        },
      },
      quality,
    );
    response.once('close', () => {
      stop();
      void filter.close();
      reject(new TapscopeError('stopped', 'The client left.'));
    });
    state(phone.video.state);
  });
}
