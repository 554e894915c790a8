import pLimit from 'p-limit';
import { holdRunVideo } from '@shared/commands/presenting';
import { holdClip, judgeReading, loadClipTree, loadFrames, releaseClip } from '@shared/commands/rewind';
import { TapscopeError } from '@shared/errors';
import { capLongSide } from '@shared/geometry/sizes';
import type { Observation } from '@shared/observation';
import { type Clip, type FrameGroup, frameIndexAt, geometryAt, type Mark } from '@shared/rewind';
import type { UiTree } from '@shared/tree/model';
import { call } from '../bridge';
import { Decoder } from '../stage/player/decoder';
import { Painter, sizeOf } from '../stage/player/painter';
import { encodeFrame } from '../stage/player/stills';
import { isSameScreen, sampleLongSide } from './likeness';

type TreeMark = Extract<Mark, { kind: 'tree' }>;

export interface FoundTree {
  id: string;
  tree: UiTree;
  /** The picture that it was read from. */
  sample: ImageData;
}

/** Decodes any moment of a clip. Going forward is quickest, since going back starts again from a keyframe. */
export class ClipReader {
  readonly clip: Clip;
  readonly #sampler = new Painter(new OffscreenCanvas(1, 1), false);
  readonly #trees = new Map<string, Promise<UiTree>>();
  readonly #treeSamples = new Map<string, Promise<ImageData | null>>();
  // Nothing here is in a hurry, and a hardware decoder has few frames to lend.
  readonly #decoder = new Decoder(
    {
      frame: (frame) => {
        this.#frame?.close();
        this.#frame = frame;
      },
      progress: () => {},
      error: (message) => (this.#failure = message),
    },
    { software: true },
  );
  #group: FrameGroup | null = null;
  #index = -1;
  #frame: VideoFrame | null = null;
  #failure = '';
  readonly #inTurn = pLimit(1);
  #closed = false;

  private constructor(clip: Clip) {
    this.clip = clip;
  }

  /** A copy of the staged display's rewind buffer. */
  static async open({ incident = false } = {}): Promise<ClipReader> {
    return new ClipReader(await call(holdClip, { incident }));
  }

  /** The video that was kept of a run, if any. */
  static async ofRun(runId: string): Promise<ClipReader | null> {
    const clip = await call(holdRunVideo, { runId });
    return clip && new ClipReader(clip);
  }

  /** Lends the frame that was on the screen at that time. Null when the clip has none. */
  withFrame<Result>(at: number, use: (frame: VideoFrame) => Promise<Result>): Promise<Result | null> {
    return this.#inTurn(async () => {
      const index = frameIndexAt(this.clip, at);
      return index < 0 ? null : use(await this.#decodeTo(index));
    });
  }

  sampleAt(at: number): Promise<ImageData | null> {
    return this.withFrame(at, async (frame) => {
      const size = capLongSide(sizeOf(frame), sampleLongSide);
      await this.#sampler.paint(frame, size);
      return this.#sampler.context.getImageData(0, 0, size.width, size.height);
    });
  }

  /** The picture and the geometry of a moment. */
  async observe(at: number, tree: UiTree | null = null): Promise<Observation | null> {
    const geometry = geometryAt(this.clip, at);
    const mime = 'image/jpeg';
    const frame = await this.withFrame(at, (source) => encodeFrame(source, { mime }, geometry));
    if (!frame || !geometry) return null;
    const { bytes, size } = frame;
    const picture = { bytes, mime, size, source: 'video', capturedAt: at, blank: null } as const;
    const foreground = this.clip.foregrounds.findLast((entry) => entry.at < at)?.app ?? null;
    return { ...this.nothingAt(at, geometry), picture, tree, foreground };
  }

  /** A moment of which no video came. */
  nothingAt(at: number, geometry: Observation['geometry']): Observation {
    const { serial } = this.clip;
    return { id: crypto.randomUUID(), serial, at, geometry, picture: null, tree: null, foreground: null };
  }

  loadTree(treeId: string): Promise<UiTree> {
    const tree = this.#trees.get(treeId) ?? call(loadClipTree, { clipId: this.clip.id, treeId });
    this.#trees.set(treeId, tree);
    return tree;
  }

  /** The screen that a tree was read from, or null when that changed during the reading or the video's lag. */
  sampleOfTree({ id, at, durationMs }: TreeMark): Promise<ImageData | null> {
    const sample = async (): Promise<ImageData | null> => {
      const { from, to } = await call(judgeReading, { clipId: this.clip.id, at, durationMs });
      const [first, last] = [await this.sampleAt(from), await this.sampleAt(to)];
      return first && last && isSameScreen(first, last) ? last : null;
    };
    const known = this.#treeSamples.get(id) ?? sample();
    this.#treeSamples.set(id, known);
    return known;
  }

  /** The trees that were read of a still screen: the last one before a time first, and later ones last. */
  async *treesNear(at: number, most = Infinity): AsyncGenerator<FoundTree> {
    const marks = this.clip.marks.filter((mark) => mark.kind === 'tree');
    const isLater = (mark: TreeMark): number => Number(mark.at > at);
    marks.sort((a, b) => isLater(a) - isLater(b) || Math.abs(a.at - at) - Math.abs(b.at - at));
    for (const mark of marks.slice(0, most)) {
      const sample = await this.sampleOfTree(mark);
      if (sample) yield { id: mark.id, tree: await this.loadTree(mark.id), sample };
    }
  }

  /** A tree of the very screen that `sample` shows. */
  async findTree(at: number, sample: ImageData, most = Infinity): Promise<FoundTree | null> {
    for await (const found of this.treesNear(at, most)) if (isSameScreen(found.sample, sample)) return found;
    return null;
  }

  close(): void {
    this.#closed = true;
    void this.#inTurn(() => {
      this.#decoder.close();
      this.#frame?.close();
      return call(releaseClip, { clipId: this.clip.id });
    });
  }

  async #decodeTo(index: number): Promise<VideoFrame> {
    if (this.#closed) throw new TapscopeError('stopped', 'The clip was closed.');
    let group = this.#group;
    if (!group || index < group.first || index >= group.first + group.frames.length) {
      group = this.#group = await call(loadFrames, { clipId: this.clip.id, index });
      this.#index = Infinity;
    }
    if (index < this.#index) {
      this.#decoder.push(group.config);
      this.#index = group.first - 1;
    }
    for (const data of group.frames.slice(this.#index + 1 - group.first, index + 1 - group.first))
      this.#decoder.push({ type: 'frame', data, keyframe: ++this.#index === group.first, pts: 0 });
    if ((await this.#decoder.caughtUp()) && this.#frame) return this.#frame;
    this.#index = Infinity;
    throw new TapscopeError('bad-picture', `That part of the video cannot be decoded (${this.#failure}).`, {
      cure: 'Choose an earlier or a later moment.',
    });
  }
}
