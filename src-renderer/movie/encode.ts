/** The one maker of MP4s with captions and touches, for bug reports and for stored runs. */
import { describeError, TapscopeError } from '@shared/errors';
import { clamp, wholeScreen } from '@shared/geometry/bounds';
import { capLongSide, fitInside, type Rectangle, scaleSize } from '@shared/geometry/sizes';
import type { Bounds, Point, Size } from '@shared/geometry/spaces';
import { contextOf, type Drawable, Painter, sizeOf } from '../stage/player/painter';
import { drawCaption, drawCovers, drawTouch, type Placement } from './drawing';

/** A frame: where the phone's screen goes, and what is drawn over it and beside it. */
export interface Layout {
  size: Size;
  stage: Rectangle;
  draw(context: OffscreenCanvasRenderingContext2D, at: number, placement: Placement | null): void;
}

/** Times are milliseconds from the start. */
export interface Movie {
  durationMs: number;
  /** Each size that the display has. The video has room for all of them. */
  screens: Size[];
  /** By default the screen, with the captions under it. */
  layout?: Layout;
  /** When the picture changes. */
  cuts: number[];
  /** Lends the picture of a time, with the display's size then. It does nothing when there is none. */
  picture(at: number, draw: (image: Drawable, screen: Size) => Promise<void>): Promise<unknown>;
  /** In order. Each stays until the next. */
  captions: Array<{ at: number; text: string; alarm?: boolean }>;
  touches: Array<{ at: number; durationMs: number; points: Array<Point<'input'>> }>;
  /** What is black at a time. Null leaves the picture out. */
  covers?(this: void, at: number): Bounds[] | null;
}

export interface EncodeOptions {
  signal: AbortSignal;
  onProgress(this: void, fraction: number): void;
}

const frameMs = 1000 / 30;
/** A still screen needs no frames, but players seek badly with none. */
const longestFrameMs = 1000;
/** A tap lasts a frame or two, so its mark comes early and stays. */
const touchShown = { beforeMs: 200, afterMs: 350 };
const longSide = 1280;
const captionHeight = 128;
const bitsPerPixel = 3.5;

function shownSpan({ at, durationMs }: Movie['touches'][number]): [number, number] {
  return [at - touchShown.beforeMs, at + durationMs + touchShown.afterMs];
}

/** The times at which something is new, on a grid of 30 a second. */
export function frameTimesOf({ durationMs, cuts, captions, touches }: Movie): number[] {
  const times = [...cuts, ...captions.map(({ at }) => at), ...touches.flatMap(shownSpan)];
  for (let at = 0; at < durationMs; at += longestFrameMs) times.push(at);
  for (const { at, durationMs: length, points } of touches)
    for (let passed = 0; points.length > 1 && passed < length + frameMs; passed += frameMs)
      times.push(at + passed);
  const frames = new Set([0, ...times.map((at) => Math.ceil(Math.max(0, at) / frameMs))]);
  return [...frames]
    .map((frame) => frame * frameMs)
    .filter((at) => at === 0 || at < durationMs)
    .sort((a, b) => a - b);
}

function captionedLayout({ screens, captions }: Movie): Layout {
  const most = (side: keyof Size): number => Math.max(...screens.map((screen) => screen[side]));
  const capped = capLongSide({ width: most('width'), height: most('height') }, longSide);
  // H.264 needs even sides.
  const [width, height] = [
    Math.max(320, capped.width + (capped.width % 2)),
    capped.height + (capped.height % 2),
  ];
  return {
    size: { width, height: height + captionHeight },
    stage: { left: 0, top: 0, width, height },
    draw(context, at) {
      const caption = captions.findLast((each) => each.at <= at);
      const band = { left: 0, top: height, width, height: captionHeight };
      if (caption) drawCaption(context, band, caption.text, caption.alarm ? '#ff8f8f' : undefined);
    },
  };
}

class Composer {
  readonly canvas: OffscreenCanvas;
  readonly #movie: Movie;
  readonly #layout: Layout;
  readonly #context: OffscreenCanvasRenderingContext2D;
  readonly #painter = new Painter(new OffscreenCanvas(1, 1), false);
  #placement: Placement | null = null;
  #cut: number | undefined;

  constructor(movie: Movie) {
    this.#movie = movie;
    this.#layout = movie.layout ?? captionedLayout(movie);
    this.canvas = new OffscreenCanvas(this.#layout.size.width, this.#layout.size.height);
    this.#context = contextOf(this.canvas, { alpha: false, willReadFrequently: true });
  }

  async compose(at: number): Promise<void> {
    await this.#load(at);
    this.#context.fillStyle = '#14171d';
    this.#context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    this.#drawScreen(at);
    this.#layout.draw(this.#context, at, this.#placement);
  }

  #drawScreen(at: number): void {
    const { touches, covers = (): Bounds[] => [] } = this.#movie;
    const [context, placement, whole] = [this.#context, this.#placement, this.#layout.stage];
    const covered = covers(at);
    if (!placement) return drawCaption(context, whole, 'No picture of this moment', '#97a1b2');
    if (!covered) {
      drawCovers(context, placement, [wholeScreen(placement.screen)]);
      return drawCaption(context, whole, 'Left out: a secret may show here', '#97a1b2');
    }
    context.drawImage(this.#painter.context.canvas, placement.box.left, placement.box.top);
    drawCovers(context, placement, covered);
    for (const touch of touches) {
      const [from, to] = shownSpan(touch);
      if (at < from || at >= to) continue;
      drawTouch(
        context,
        placement,
        touch.points,
        clamp((at - touch.at) / Math.max(1, touch.durationMs), 0, 1),
      );
    }
  }

  async #load(at: number): Promise<void> {
    const cut = this.#movie.cuts.reduce((count, time) => count + Number(time <= at), 0);
    if (cut === this.#cut) return;
    this.#cut = cut;
    this.#placement = null;
    await this.#movie.picture(at, async (image, screen) => {
      const { stage } = this.#layout;
      const fitted = fitInside(sizeOf(image), stage);
      const size = scaleSize(fitted, 1);
      await this.#painter.paint(image, size);
      this.#placement = {
        screen,
        box: { left: Math.round(stage.left + fitted.left), top: Math.round(stage.top + fitted.top), ...size },
      };
    });
  }
}

export async function encodeMovie(
  movie: Movie,
  { signal, onProgress }: EncodeOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const { BufferTarget, CanvasSource, Mp4OutputFormat, Output } = await import('mediabunny');
  const composer = new Composer(movie);
  const bitrate = Math.round(composer.canvas.width * composer.canvas.height * bitsPerPixel);
  const source = new CanvasSource(composer.canvas, { codec: 'avc', bitrate, keyFrameInterval: 3 });
  const output = new Output({
    format: new Mp4OutputFormat({ fastStart: 'in-memory' }),
    target: new BufferTarget(),
  });
  output.addVideoTrack(source);
  const times = frameTimesOf(movie);
  try {
    await output.start();
    for (const [index, at] of times.entries()) {
      signal.throwIfAborted();
      await composer.compose(at);
      await source.add(at / 1000, Math.max(frameMs, (times[index + 1] ?? movie.durationMs) - at) / 1000);
      onProgress(index / times.length);
    }
    await output.finalize();
  } catch (cause) {
    await output.cancel();
    if (signal.aborted) throw new TapscopeError('stopped', 'The video was cancelled.');
    if (cause instanceof TapscopeError) throw cause;
    throw new TapscopeError('bad-picture', `The video could not be made: ${describeError(cause)}`, { cause });
  }
  return new Uint8Array(output.target.buffer ?? new ArrayBuffer(0));
}
