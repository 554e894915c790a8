import { setTimeout as sleep } from 'node:timers/promises';
import type { VideoFeed } from '@main/mirror/video-feed';
import { monotonicNow } from '@shared/clock';

/** How long an app is given to begin answering input. */
const REACTION_MS = 500;
/** The first frames after a tap are its highlight, and a pause can follow before its real effect. */
const MIN_AFTER_INPUT_MS = 120;

export interface Settling {
  settled: boolean;
  changed: boolean | null;
}

export async function settleByVideo(
  { activity }: VideoFeed,
  deadline: number,
  signal?: AbortSignal,
): Promise<Settling> {
  const wait = (holds: () => boolean, until: number): Promise<boolean> => {
    const left = Math.min(until, deadline) - monotonicNow();
    return left > 0 ? activity.changes.until(holds, left, signal) : Promise.resolve(holds());
  };
  await wait(() => activity.reacted === true, activity.inputAt + REACTION_MS);
  await wait(() => false, activity.inputAt + MIN_AFTER_INPUT_MS);
  return { settled: await wait(() => !activity.moving, deadline), changed: activity.reacted };
}

/** Without video, the screen rests when two screenshots in a row are the same. */
export async function settleByPictures(
  take: () => Promise<Uint8Array>,
  inputAt: number,
  deadline: number,
  signal?: AbortSignal,
): Promise<Settling> {
  await sleep(Math.max(0, Math.min(inputAt + REACTION_MS / 2, deadline) - monotonicNow()), undefined, {
    signal,
  });
  let previous = await take();
  while (monotonicNow() < deadline) {
    await sleep(50, undefined, { signal });
    const next = await take();
    if (Buffer.compare(previous, next) === 0) return { settled: true, changed: null };
    previous = next;
  }
  return { settled: false, changed: null };
}
