import { setTimeout as sleep } from 'node:timers/promises';
import { LEAST_ANSWER_MS } from './pace';
import type { Timeline } from './timeline';

const BETWEEN_PICTURES_MS = 50;

/** With neither video nor quick trees, the screen rests when two screenshots in a row are the same. */
export async function settleByPictures(
  { now, inputAt }: Timeline,
  take: () => Promise<Uint8Array>,
  deadline: number,
  signal?: AbortSignal,
): Promise<boolean> {
  await sleep(Math.max(0, Math.min(inputAt + LEAST_ANSWER_MS / 2, deadline) - now()), undefined, { signal });
  let previous = await take();
  while (now() < deadline) {
    await sleep(BETWEEN_PICTURES_MS, undefined, { signal });
    const next = await take();
    if (Buffer.compare(previous, next) === 0) return true;
    previous = next;
  }
  return false;
}
