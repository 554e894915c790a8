import { areasAt, type Clip, type FrameGroup } from '@shared/rewind';
import type { HeldClip } from './rewind';
import { veilsOf } from './veils';
import { numbered } from './video-buffer';

/** Later motion is left to the run's pictures. */
const maxBytes = 128 * 2 ** 20;

export interface RunVideo extends Pick<Clip, 'from' | 'to' | 'frameTimes' | 'gaps' | 'geometries'> {
  groups: FrameGroup[];
}

interface Take extends Omit<FrameGroup, 'first'> {
  times: number[];
  /** Until then its last frame is what the screen showed. */
  until: number;
}

const bytesOf = ({ frames }: Take): number => frames.reduce((sum, { length }) => sum + length, 0);

/**
 * A run's video, gathered from clips. It is stored as it came, where nothing can be painted over, so a frame that may
 * show a secret is left out, with all that depend on it.
 */
export class RunFootage {
  readonly #from: number;
  /** By the time of their keyframes. */
  readonly #takes = new Map<number, Take>();
  readonly #geometries = new Map<number, Clip['geometries'][number]>();

  constructor(from: number) {
    this.#from = from;
  }

  add(held: HeldClip): void {
    const { frameTimes, gaps, geometries, to } = held.clip;
    const veils = veilsOf(held);
    for (const entry of geometries) this.#geometries.set(entry.at, entry);
    let room = maxBytes - [...this.#takes.values()].reduce((sum, take) => sum + bytesOf(take), 0);
    for (const { config, first, frames } of held.groups) {
      const all = frameTimes.slice(first, first + frames.length);
      const veiled = all.findIndex((at) => areasAt(veils, at)?.length !== 0);
      const times = veiled < 0 ? all : all.slice(0, veiled);
      const [start, last] = [times[0], times.at(-1)];
      if (start === undefined || last === undefined) continue;
      const gap = gaps.find(({ from }) => from >= last)?.from ?? Infinity;
      const until = Math.min(frameTimes[first + times.length] ?? to, gap);
      if (until <= Math.max(this.#from, this.#takes.get(start)?.until ?? 0)) continue;
      const take = { config, frames: frames.slice(0, times.length), times, until };
      room -= bytesOf(take);
      if (room >= 0) this.#takes.set(start, take);
    }
  }

  video(to: number): RunVideo | null {
    const takes = [...this.#takes].sort(([a], [b]) => a - b).map(([, take]) => take);
    if (takes.length === 0) return null;
    return {
      from: this.#from,
      to,
      frameTimes: takes.flatMap(({ times }) => times),
      gaps: takes
        .map(({ until }, index) => ({ from: until, to: takes[index + 1]?.times[0] ?? to + 1 }))
        .filter((gap) => gap.from < gap.to),
      geometries: [...this.#geometries.values()],
      groups: numbered(takes),
    };
  }
}
