import type { AdbLink } from '@main/adb/link';
import { disconnectedError } from '@main/adb/problems';
import { unless, within } from '@main/support/waiting';
import type { VideoFeed } from '@main/mirror/video-feed';
import { monotonicNow } from '@shared/clock';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { sameSize, turnSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import type { BlankCause, Picture } from '@shared/observation';
import type { Frame, FrameSource } from '@shared/ports';
import { deviceSettings } from '@shared/settings/devices';
import type { Settings } from '@shared/settings/section';
import { logFailure, logged } from '@main/support/debug-log';
import type { DisplayState, GeometryTracker } from '../displays/geometry-tracker';
import { loadSharp } from '../images';
import { isUnchangedSince, videoShowsPresent } from '../screen/freshness';
import type { Timeline } from '../screen/timeline';
import { askWhyBlank } from './blank';
import {
  black,
  decode,
  encode,
  FLAT_SPREAD,
  fromPanel,
  isBlackWhereAppsDraw,
  isFlat,
  middleOf,
  type Pixels,
  sameShape,
  VIDEO_SHAPE_TOLERANCE,
} from './pixels';
import type { SecretCover } from './secret-cover';
import { screencap, screencapFile, type SourceRequest, yadb } from './sources';
import { Strikes } from './strikes';

const FRAME_MS = 2000;

export interface CaptureOptions {
  /** Stretches the whole display to this size. */
  size?: Size;
  mime?: Picture['mime'];
  /** Skips the video, whose frames are lossy and may be smaller than the display. */
  lossless?: boolean;
  /** The caller has let the screen rest, so even a late video shows it. */
  rested?: boolean;
  /** For a picture that is kept nowhere, as on the stage: a typed secret is not covered. */
  uncovered?: boolean;
  /** Told as soon as the picture is taken. Gives the tree that is read with it, which covering then need not read. */
  onTaken?: () => Promise<unknown>;
  signal?: AbortSignal;
}

export interface CameraNeeds {
  adb: AdbLink;
  displayId: number;
  video: VideoFeed;
  timeline: Timeline;
  tracker: GeometryTracker;
  settings: Settings;
  cover: SecretCover;
  frameSource(): FrameSource | null;
}

type FrameRequest = Pick<CaptureOptions, 'size' | 'signal'> & Pick<Picture, 'mime'>;
type Shot = { pixels: Pixels; source: Picture['source']; cause: BlankCause | null; capturedAt: number };

/** Takes a picture by the first path that gives a valid one, and names the cause when it shows nothing. */
export class Camera {
  readonly #needs: CameraNeeds;
  readonly #strikes = new Strikes<Picture['source']>();
  #retaken: { size: Size; since: number; bytes: Promise<Uint8Array | null> } | null = null;

  constructor(needs: CameraNeeds) {
    this.#needs = needs;
  }

  /** Pictures come from the window's decoder, in milliseconds, and not from `screencap`. */
  get usesVideo(): boolean {
    const { video } = this.#needs;
    return (
      this.#needs.frameSource() !== null && video.live && video.watched && !this.#strikes.isSkipped('video')
    );
  }

  capture(options: CaptureOptions = {}): Promise<Picture> {
    const take = (): Promise<Picture> => this.#take(options);
    return options.uncovered ? take() : this.#needs.cover.capture(take, options);
  }

  /** A model is sent one size at every step, so the next picture is brought to it before it is asked for. */
  async retakeAhead(picture: Picture): Promise<void> {
    if (this.#retaken) await picture.retake?.(this.#retaken.size);
  }

  async #take({ size, mime = 'image/png', lossless, rested, signal }: CaptureOptions): Promise<Picture> {
    const capturedAt = monotonicNow();
    // Input that follows at once must not get into the picture.
    if (lossless || !this.usesVideo || !videoShowsPresent(this.#needs.timeline))
      this.#needs.timeline.screencapBegan();
    const frame = lossless ? null : await this.#fromVideo({ size, mime, signal }, rested);
    // A flat frame is checked against a screenshot: the stream may be at fault, and not the screen.
    if (frame && frame.spread > FLAT_SPREAD) {
      const picture: Picture = {
        bytes: frame.bytes,
        mime,
        size: frame.size,
        source: 'video',
        capturedAt,
        blank: null,
      };
      // Not enumerable, so that a picture can still be stored and sent to the window.
      return Object.defineProperty(picture, 'retake', {
        value: (other: Size) => this.#retake(other, capturedAt),
      });
    }
    const { pixels, source, cause, capturedAt: shotAt } = await this.#shoot(signal);
    const { width, height } = size ?? pixels;
    const bytes = await encode(pixels, { width, height }, mime);
    return { bytes, mime, size: { width, height }, source, capturedAt: shotAt, blank: cause && { cause } };
  }

  async blankCause(signal?: AbortSignal): Promise<BlankCause | null> {
    const { pixels, cause } = await this.#shoot(signal);
    if (cause) return cause;
    // The screen shows something. Is the video's flatness only that of an app with an empty middle?
    if (isFlat(pixels, middleOf(pixels))) return null;
    const size = { width: pixels.width, height: pixels.height };
    const frame = await this.#frame({ mime: 'image/png', size, signal });
    if (!frame || !isFlat(await decode(frame.bytes))) return null;
    this.#needs.video.requestKeyframe();
    return 'stalled-stream';
  }

  async #frame(request: FrameRequest): Promise<Frame | null> {
    const { adb, displayId } = this.#needs;
    const source = this.#needs.frameSource();
    if (!source || !this.usesVideo) return null;
    try {
      const frame = await within(
        FRAME_MS,
        unless(source.frame(adb.serial, displayId, request), request.signal),
        () => {
          throw new TapscopeError('timeout', 'The decoder did not answer.');
        },
      );
      if (frame?.bytes.length === 0) throw new TapscopeError('bad-picture', 'The decoder gave no bytes.');
      this.#strikes.worked('video');
      return frame;
    } catch (error) {
      logFailure('take a video frame', error);
      request.signal?.throwIfAborted();
      this.#strikes.failed('video');
      return null;
    }
  }

  async #fromVideo(request: FrameRequest, rested = false): Promise<Frame | null> {
    const frame = rested || videoShowsPresent(this.#needs.timeline) ? await this.#frame(request) : null;
    if (!frame) return null;
    const { geometry } = await unless(this.#needs.tracker.current(), request.signal);
    return sameShape(frame.videoSize, geometry.input, VIDEO_SHAPE_TOLERANCE) ? frame : null;
  }

  #retake(size: Size, since: number): Promise<Uint8Array | null> {
    const unchanged = (): boolean => isUnchangedSince(this.#needs.timeline, since);
    if (!unchanged()) return Promise.resolve(null);
    if (this.#retaken?.since !== since || !sameSize(this.#retaken.size, size)) {
      const frame = this.#fromVideo({ size, mime: 'image/jpeg' });
      this.#retaken = {
        size,
        since,
        bytes: frame.then((taken) => (taken && unchanged() ? taken.bytes : null)),
      };
    }
    return this.#retaken.bytes;
  }

  async #shoot(signal?: AbortSignal): Promise<Shot> {
    const { adb, displayId, timeline, tracker } = this.#needs;
    let state = await unless(tracker.latest(), signal);
    for (let attempt = 1; ; attempt++) {
      const capturedAt = timeline.screencapBegan();
      const shot = await this.#firstPicture(state, signal);
      timeline.screencapEnded(capturedAt);
      const fitted = await fit(shot.pixels, (await unless(tracker.latest(), signal)).geometry);
      if (shot.source === 'withheld') return { ...shot, capturedAt };
      if (fitted) {
        const flat = isFlat(fitted);
        const asked =
          flat || isBlackWhereAppsDraw(fitted) ? await unless(askWhyBlank(adb, displayId), signal) : null;
        return { ...shot, pixels: fitted, capturedAt, cause: asked ?? (flat ? 'unknown' : null) };
      }
      // The screen may have turned since it was last read. If not, this is some other display's picture.
      const { epoch } = state.geometry;
      state = await unless(tracker.reread(), signal);
      if (state.geometry.epoch === epoch || attempt === 3)
        return { ...shot, capturedAt, cause: 'wrong-display' };
    }
  }

  async #firstPicture(reading: DisplayState, signal?: AbortSignal): Promise<Omit<Shot, 'capturedAt'>> {
    const { adb, displayId, settings } = this.#needs;
    const { yadbPath } = settings.get(deviceSettings);
    const paths = new Map<Picture['source'], (request: SourceRequest) => Promise<Uint8Array>>([
      ['screencap', screencap],
      ['screencap-file', screencapFile],
    ]);
    if (yadbPath) paths.set('yadb', (request) => yadb(request, yadbPath));
    // A resting path is still better than no picture, so it goes last.
    const order = [...paths].sort(
      ([a], [b]) => Number(this.#strikes.isSkipped(a)) - Number(this.#strikes.isSkipped(b)),
    );
    const failures: string[] = [];
    // It loads while the phone takes the picture. A failure is reported by `decode`.
    loadSharp().catch(logged('load sharp'));
    for (const [source, take] of order) {
      try {
        const pixels = await decode(await take({ adb, reading, signal }));
        this.#strikes.worked(source);
        return { pixels, source, cause: null };
      } catch (error) {
        const { code, message } = toErrorInfo(error);
        if (signal?.aborted || code === 'disconnected') throw error;
        if (!adb.connected) throw disconnectedError(adb.serial);
        this.#strikes.failed(source);
        failures.push(`${source}: ${message.replace(/\.$/, '')}`);
      }
    }
    const cause = await unless(askWhyBlank(adb, displayId), signal);
    if (cause) return { pixels: black(reading.geometry.input), source: 'withheld', cause };
    throw new TapscopeError('failed', `No picture could be taken (${failures.join('; ')}).`, {
      cure: 'Unlock the phone and try again, or run `tapscope doctor`.',
      windowCure: 'Unlock the phone and try again, or run “Check device”.',
    });
  }
}

/** The picture as the display's own, or null when it cannot be of this display. */
async function fit(
  pixels: Pixels,
  { input, panel, rotation, override }: DisplayGeometry,
): Promise<Pixels | null> {
  if (sameShape(pixels, input)) return pixels;
  return override && sameShape(pixels, turnSize(panel, rotation)) ? fromPanel(pixels, input) : null;
}
