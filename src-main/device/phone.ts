import type { DeviceLink } from '@main/adb/device-link';
import { disconnectedError } from '@main/adb/problems';
import { unless, within } from '@main/support/waiting';
import { VideoFeed } from '@main/mirror/video-feed';
import { monotonicNow } from '@shared/clock';
import { hasKeyboard } from '@shared/geometry/display';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import type { BlankCause, ForegroundApp, Picture } from '@shared/observation';
import type { FrameSource } from '@shared/ports';
import type { Settings } from '@shared/settings/section';
import { logged } from '@main/support/debug-log';
import type { Unsubscribe } from '@shared/topics';
import type { VideoQuality, VideoState, VideoWatcher } from '@shared/video';
import { Camera, type CaptureOptions } from './capture/camera';
import { pngSize } from './capture/pixels';
import { SecretCover } from './capture/secret-cover';
import { screencap } from './capture/sources';
import type { Device } from './device';
import { GeometryTracker } from './displays/geometry-tracker';
import { DeviceInput } from './input/device-input';
import { InputRoute } from './input/input-route';
import { Screen, type SettleOptions, type Settling } from './screen/screen';
import { Timeline } from './screen/timeline';
import { createTrees, type PhoneTrees } from './tree/trees';
import { WebPages } from './web/web-pages';

const VIDEO_START_MS = 5000;

interface PhoneVideo {
  readonly state: VideoState;
  /** The stream runs at the best quality that any watcher asks for. */
  watch(watcher: VideoWatcher, quality: VideoQuality): Unsubscribe;
  requestKeyframe(): void;
  /** Tries scrcpy again after a fallback. */
  retry(): void;
}

interface PhoneNeeds {
  adb: DeviceLink;
  device: Device;
  displayId: number;
  settings: Settings;
  frameSource(): FrameSource | null;
}

/** One display of one device. It stays valid across rotations and reconnections. */
export class Phone {
  readonly serial: string;
  readonly displayId: number;
  readonly adb: DeviceLink;
  readonly device: Device;
  readonly input: DeviceInput;
  readonly video: PhoneVideo;
  readonly trees: PhoneTrees;
  readonly screen: Screen;
  readonly secrets: SecretCover;
  readonly #timeline = new Timeline(monotonicNow);
  readonly #feed: VideoFeed;
  readonly #tracker: GeometryTracker;
  readonly #route: InputRoute;
  readonly #camera: Camera;
  readonly #stopListening: Unsubscribe;

  constructor(needs: PhoneNeeds) {
    const { adb, device, displayId } = needs;
    const timeline = this.#timeline;
    const feed = new VideoFeed(adb, displayId, timeline);
    this.serial = adb.serial;
    this.displayId = displayId;
    this.adb = adb;
    this.device = device;
    this.#feed = feed;
    this.#tracker = new GeometryTracker(adb, displayId, feed, timeline, () => this.#pictureSize());
    this.#route = new InputRoute(adb, displayId, feed, timeline);
    const cover = new SecretCover(this.#tracker, () => this.screen);
    this.secrets = cover;
    this.#camera = new Camera({ ...needs, video: feed, timeline, tracker: this.#tracker, cover });
    this.input = new DeviceInput(device, displayId, this.#route, this.#tracker, feed, cover);
    this.video = {
      get state() {
        return feed.state;
      },
      watch: (watcher, quality) => {
        const stop = feed.watch(watcher, quality);
        this.#route.warm();
        return stop;
      },
      requestKeyframe: () => feed.requestKeyframe(),
      retry: () => feed.retry(),
    };
    this.trees = createTrees({
      sources: device.sources,
      pages: new WebPages({
        adb,
        onRecovered: () => void this.screen.look({ fresh: true }).catch(logged('read a page again')),
        appInFront: async () => (await this.foreground())?.package,
        changedSince: (time) => this.screen.changedSince(time) === true,
      }),
      displayId,
      tracker: this.#tracker,
    });
    this.trees.onTree((tree) => cover.see(tree));
    this.screen = new Screen({
      adb,
      timeline,
      cover,
      tracker: this.#tracker,
      camera: this.#camera,
      trees: this.trees,
      route: this.#route,
      // A screen that cannot be captured gives equal, empty pictures; `capture` is where that is reported.
      screencap: (signal) =>
        screencap({ adb, reading: this.#tracker.known, signal }).catch(
          logged('take a picture to settle by', new Uint8Array()),
        ),
    });

    if (displayId === 0) this.input.turnBack('left over').catch(logged('turn the screen back'));
    let lastEpoch = 0;
    this.onGeometry(({ epoch }) => {
      if (epoch !== lastEpoch) this.input.endStale((lastEpoch = epoch));
    });
    this.#stopListening = adb.changes.listen(() => {
      if (!adb.connected) return;
      // A finger that was down when the link dropped is still down on the phone.
      void this.input.liftFingers();
      if (feed.watched) this.#route.warm();
    });
  }

  /** Starts the servers that make input quick and let `settle` see its effect. Looking and watching do so too. */
  async warm(): Promise<void> {
    this.#route.warm();
    await Promise.all([this.#videoStarted(), this.#route.anyChannel()]);
  }

  /** Tells `settle` and `capture` of something done to the screen by other means, such as `am start`. */
  noteInput(): void {
    this.#route.noteInput();
  }

  /** The same for work whose effect may show before it returns. */
  asInput(work: () => Promise<void>): Promise<void> {
    this.noteInput();
    return work().finally(() => this.#timeline.inputEnded());
  }

  async geometry(): Promise<DisplayGeometry> {
    return (await this.#tracker.current()).geometry;
  }

  /** Also called when only the system's areas change, as when the keyboard opens. The epoch then stays. */
  onGeometry(listener: (geometry: DisplayGeometry) => void): Unsubscribe {
    return this.#tracker.changes.listen(() => this.#tracker.known && listener(this.#tracker.known.geometry));
  }

  /** Called each time the picture comes to rest. */
  onSettled(listener: () => void): Unsubscribe {
    return this.#timeline.rests.listen(listener);
  }

  /** Waits until the last input has had its effect and the screen rests. */
  async settle(options: SettleOptions = {}): Promise<Settling> {
    this.#feed.track();
    await this.#videoStarted(options.signal);
    const settling = await this.screen.settle(options);
    if (!this.adb.connected) throw disconnectedError(this.serial);
    this.#route.throwIfDenied();
    return settling;
  }

  /** Never a picture from before the last input. */
  capture(options?: CaptureOptions): Promise<Picture> {
    return this.#camera.capture(options);
  }

  /** Why the video shows a flat picture. Null when the screen really looks like that. */
  blankCause(signal?: AbortSignal): Promise<BlankCause | null> {
    return this.#camera.blankCause(signal);
  }

  async foreground(signal?: AbortSignal): Promise<ForegroundApp | null> {
    return (await unless(this.#tracker.complete(), signal)).windows.foreground;
  }

  /** Asks the phone anew, for a Back that would leave the screen if the keyboard has just closed. */
  async showsKeyboard(signal?: AbortSignal): Promise<boolean> {
    const { geometry } = await unless(this.#tracker.reread(), signal);
    return hasKeyboard(geometry);
  }

  async close(): Promise<void> {
    this.#stopListening();
    await within(2000, this.input.liftFingers(), () => {});
    const released = this.trees.close();
    // After the release, since a UiAutomation client writes back the rotation that it found.
    if (this.displayId === 0)
      await within(3000, this.input.turnBack('mine', released), () => {}).catch(
        logged('turn the screen back'),
      );
    await Promise.allSettled([released, this.#route.close(), this.#feed.close()]);
    this.#tracker.close();
  }

  async #videoStarted(signal?: AbortSignal): Promise<void> {
    const decided = (): boolean => !this.adb.connected || /live|fallback/.test(this.#feed.state.mode);
    await this.#feed.changes.until(decided, VIDEO_START_MS, signal);
  }

  #pictureSize(): Promise<Size | null> {
    return screencap({ adb: this.adb }).then(pngSize).catch(logged('take a picture for its size', null));
  }
}
