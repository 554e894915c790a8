/** The frames around one input, as a self-test's report keeps them: times and sizes, and no picture. */
import { isRepeat } from '../screen/frames';
import { Timeline } from '../screen/timeline';

/** The name of the record in a report's raw output. */
export const TIMELINE = 'timeline';
/** A scrollbar has faded and the last frame's ten repeats have come by then. */
export const REST_MS = 2500;
/** A repeat that is this close to 100 ms, and not exactly there, would be taken for motion. */
const NEARLY_MS = 10;

/** Times are in milliseconds from the start, but for `pts`, which is in the phone's microseconds. */
export interface TimelineRecord {
  version: 1;
  inputAt: number;
  settledAt: number;
  endedAt: number;
  frames: Array<[at: number, pts: number, bytes: number, keyframe: boolean]>;
}

export interface Replayed {
  /** Frames after the input that were taken for motion, for repeats, and that just missed being repeats. */
  moving: number;
  repeats: number;
  nearRepeats: number;
  /** From the start of the input to its first frame, and to the last change. Null with no motion. */
  lagMs: number | null;
  restMs: number | null;
  /** Changes that came when the screen should long have been at rest. */
  restless: number;
}

/** Plays a record to the timeline that every step relies on, and says what that made of it. */
export function replay({ inputAt, settledAt, frames }: TimelineRecord): Replayed {
  const found: Replayed = { moving: 0, repeats: 0, nearRepeats: 0, lagMs: null, restMs: null, restless: 0 };
  let [now, lastPts] = [0, NaN];
  const timeline = new Timeline(() => now);
  for (const [at, pts, bytes, keyframe] of frames) {
    now = at;
    timeline.frame({ type: 'frame', pts, keyframe, data: new Uint8Array(bytes) }, false);
    const gap = pts - lastPts;
    lastPts = pts;
    if (at < inputAt) continue;
    if (isRepeat(gap)) found.repeats++;
    else if (Math.abs(gap / 1000 - 100) <= NEARLY_MS) found.nearRepeats++;
    if (timeline.frames.changedAt !== at || !timeline.frames.moving) continue;
    found.moving++;
    found.lagMs ??= at - inputAt;
    if (at > settledAt + REST_MS) found.restless++;
    else found.restMs = at - inputAt;
  }
  return found;
}
