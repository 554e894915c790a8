/** A run, after the prompts that it follows, as presentation mode shows it. */
import { loadAsset } from '@shared/commands/runs';
import { TapscopeError } from '@shared/errors';
import { type Clip, frameIndexAt, geometryAt } from '@shared/rewind';
import { present } from '@shared/runs/audience';
import type { StoredRun } from '@shared/runs/model';
import { formatDuration } from '@shared/runs/timeline';
import { call } from '../bridge';
import { type Scene, scenesOf } from '../replay/scenes';
import { bitmapOf } from '../stage/player/painter';
import { drawSpotlight } from './drawing';
import type { Movie } from './encode';
import { drawSlide, type Slide, slideSize, stageOf } from './slide';

export interface FilmedRun extends StoredRun {
  video: {
    clip: Clip;
    withFrame(at: number, use: (frame: VideoFrame) => Promise<void>): Promise<unknown>;
  } | null;
}

/** One picture of the phone, from a time in the movie on. */
interface Shot {
  at: number;
  run: FilmedRun;
  scene: Scene;
  slide: Slide;
  /** When the phone showed it. */
  shownAt: number;
}

const longestStillMs = 250;
const lastFrameMs = 500;

/** The frames of a scene at their own pace, less the time in which nothing moved. Then comes its last moment. */
function motionOf(
  { from, to, movesMs }: Scene,
  clip: Clip | undefined,
): Array<[afterMs: number, shownAt: number]> {
  const frames = clip?.frameTimes.filter((time) => time > from && time <= to) ?? [];
  const motion: Array<[number, number]> = [[0, from]];
  let [afterMs, previous] = [0, from];
  for (const time of [...frames.filter((each) => each - (frames[0] ?? 0) <= movesMs), to]) {
    afterMs += Math.min(time - previous, longestStillMs);
    previous = time;
    motion.push([afterMs, time]);
  }
  return frames.length > 0 ? motion : [[0, to]];
}

function footnoteOf({ summary, video }: FilmedRun): string {
  const date = new Date(summary.startedAt).toLocaleDateString(undefined, { dateStyle: 'medium' });
  const pictures = video ? '' : ' The phone is shown in still pictures.';
  return `Recorded ${date}. Waits are shortened: this took ${formatDuration(summary.durationMs)}.${pictures}`;
}

export function movieOf(runs: FilmedRun[]): Movie {
  const shots: Shot[] = [];
  let at = 0;
  for (const [index, run] of runs.entries()) {
    for (const scene of scenesOf(run.events)) {
      const told = present(run.events.slice(0, scene.told));
      const slide = { run: told, isFollowUp: index > 0, asking: scene.asking, footnote: footnoteOf(run) };
      const motion = motionOf(scene, run.video?.clip);
      for (const [afterMs, shownAt] of motion) shots.push({ at: at + afterMs, run, scene, slide, shownAt });
      at += Math.max(scene.holdMs, (motion.at(-1)?.[0] ?? 0) + lastFrameMs);
    }
  }
  const screens = shots.flatMap(({ scene }) => scene.screen?.geometry.input ?? []);
  const [first] = shots;
  if (!first || screens.length === 0)
    throw new TapscopeError('no-video', 'This run has no stored picture to make a video of.');
  const shotAt = (time: number): Shot => shots.findLast((shot) => shot.at <= time) ?? first;
  const stage = stageOf(screens.some(({ width, height }) => width > height));
  return {
    durationMs: at,
    screens,
    cuts: shots.map((shot) => shot.at),
    captions: [],
    touches: [],
    layout: {
      size: slideSize,
      stage,
      draw(context, time, placement) {
        const { scene, slide } = shotAt(time);
        if (placement) drawSpotlight(context, placement, scene.targets);
        drawSlide(context, stage, slide);
      },
    },
    async picture(time, draw) {
      const { run, scene, shownAt } = shotAt(time);
      const { video } = run;
      const filmed = video && frameIndexAt(video.clip, shownAt) >= 0 && geometryAt(video.clip, shownAt);
      if (filmed) return video.withFrame(shownAt, (frame) => draw(frame, filmed.input));
      const { screen } = scene;
      if (!screen?.picture) return null;
      const bytes = await call(loadAsset, { runId: run.summary.id, name: screen.picture.asset });
      const image = await bitmapOf(bytes);
      return draw(image, screen.geometry.input).finally(() => image.close());
    },
  };
}
