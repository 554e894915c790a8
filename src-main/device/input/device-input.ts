import type { ControlChannel, TouchPhase } from '@main/mirror/control-channel';
import type { VideoFeed } from '@main/mirror/video-feed';
import { isRunning } from '@main/support/is-running';
import { pause } from '@main/support/waiting';
import type { TypingRoute } from '@shared/devices';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { contains, nearestPixel, wholeScreen } from '@shared/geometry/bounds';
import type { Path } from '@shared/geometry/gestures';
import { formatSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Point } from '@shared/geometry/spaces';
import { logFailure } from '@main/support/debug-log';
import type { SecretCover } from '../capture/secret-cover';
import type { Device } from '../device';
import type { GeometryTracker } from '../displays/geometry-tracker';
import { Clipboard, requireSendable } from './clipboard';
import { Fingers, MAX_FINGERS, timeline } from './fingers';
import type { InputRoute } from './input-route';
import { type TextOptions, Typist } from './typist';

const NOTCH_SHARE = 0.08;

export interface InputOptions {
  /** The geometry epoch that the points were made in. Input is refused when it has passed. */
  epoch?: number;
  signal?: AbortSignal;
}

type KeyOptions = { phase?: 'down' | 'up'; meta?: number; signal?: AbortSignal };

function staleError(): TapscopeError {
  return new TapscopeError(
    'stale-geometry',
    'The screen turned or changed size after this point was chosen.',
    {
      cure: 'Look at the screen again, then repeat the action.',
    },
  );
}

function pixelOn(
  point: Point<'input'>,
  { input, epoch }: DisplayGeometry,
  options: InputOptions,
): Point<'input'> {
  options.signal?.throwIfAborted();
  if ((options.epoch ?? epoch) !== epoch) throw staleError();
  if (contains(wholeScreen(input), point)) return nearestPixel(point.x, point.y, input);
  throw new TapscopeError(
    'out-of-range',
    `(${point.x}, ${point.y}) is outside the ${formatSize(input)} screen.`,
  );
}

/** A finger that a person holds. Without scrcpy its path is kept, and played when it is released. */
interface Drag {
  epoch: number;
  channel: ControlChannel | null;
  path: Path;
}

export class DeviceInput {
  readonly typist: Typist;
  readonly #device: Device;
  readonly #clipboard: Clipboard;
  readonly #route: InputRoute;
  readonly #tracker: GeometryTracker;
  readonly #cover: SecretCover;
  readonly #fingers = new Fingers();
  readonly #drags = new Map<number, Drag>();
  readonly #heldKeys = new Set<number>();
  #gesture: AbortController | undefined;

  constructor(
    device: Device,
    displayId: number,
    route: InputRoute,
    tracker: GeometryTracker,
    video: VideoFeed,
    cover: SecretCover,
  ) {
    this.#cover = cover;
    this.#device = device;
    this.#clipboard = new Clipboard(device.adb, route, video, () => tracker.known?.windows.shade !== true);
    this.typist = new Typist(device, displayId, route, this.#clipboard);
    this.#route = route;
    this.#tracker = tracker;
  }

  /** One event of a finger that a person is moving. Events are sent in the order of the calls. */
  touch(phase: TouchPhase, finger: number, point: Point<'input'>, options: InputOptions = {}): Promise<void> {
    const at = performance.now();
    return this.#route.inOrder(async () => {
      if (phase === 'down') this.#cover.touching(point);
      if (phase === 'down') return this.#press(finger, point, at, options);
      const drag = this.#drags.get(finger);
      // The drag has been ended, by a rotation or by Stop, and the hand has not noticed yet.
      if (!drag) return;
      if (phase === 'up') this.#drags.delete(finger);
      const { input, epoch } = (await this.#tracker.latest()).geometry;
      if (epoch !== drag.epoch || drag.channel?.ended.aborted) {
        await this.#lift();
        throw drag.channel?.ended.reason ?? staleError();
      }
      const pixel = nearestPixel(point.x, point.y, input);
      if (!drag.channel) drag.path.push({ point: pixel, at });
      if (!drag.channel && phase === 'move') return;
      await this.#route.send(
        drag.channel,
        (channel) => this.#fingers.send(channel, [{ phase, finger, point: pixel }], input),
        (shell) => shell.stroke(drag.path),
      );
      if (phase === 'up') this.#route.throwIfDenied();
    });
  }

  tap(point: Point<'input'>, options: InputOptions = {}): Promise<void> {
    const { signal } = options;
    return this.#route.inOrder(async () => {
      const channel = await this.#route.channel({ simple: true, signal });
      const { geometry } = await this.#tracker.current();
      const pixel = pixelOn(point, geometry, options);
      if (this.#drags.size > 0) await this.#lift();
      const touches = (['down', 'up'] as const).map((phase) => ({ phase, finger: 0, point: pixel }));
      await this.#route.send(
        channel,
        (open) => this.#fingers.send(open, touches, geometry.input),
        (shell) => shell.tap(pixel, signal),
        pixel,
      );
    }, signal);
  }

  /** Moves between the points of each path. However it ends, every finger is lifted. */
  gesture(fingers: Path[], options: InputOptions = {}): Promise<void> {
    const { signal } = options;
    return this.#route.inOrder(async () => {
      if (fingers.length > MAX_FINGERS)
        throw new TapscopeError('usage', `Android takes at most ${MAX_FINGERS} fingers.`);
      const channel = await this.#route.channel({ signal });
      const { geometry } = await this.#tracker.current();
      const paths = fingers.map((path) =>
        path.map(({ point, at }) => ({ at, point: pixelOn(point, geometry, options) })),
      );
      if (!channel && paths.length > 1) throw this.#route.unavailable('A gesture of several fingers');
      if (this.#drags.size > 0) await this.#lift();
      await this.#route.send(
        channel,
        (open) => this.#play(open, paths, geometry, signal),
        (shell) => shell.stroke(paths[0] ?? [], signal),
      );
    }, signal);
  }

  /** In notches; positive is right and down. */
  wheel(
    point: Point<'input'>,
    horizontal: number,
    vertical: number,
    options: InputOptions = {},
  ): Promise<void> {
    const { signal } = options;
    return this.#route.inOrder(async () => {
      if (horizontal === 0 && vertical === 0) return;
      const channel = await this.#route.channel({ signal });
      const { geometry } = await this.#tracker.current();
      const from = pixelOn(point, geometry, options);
      // Never less than a notch: a shorter swipe would be taken for a tap.
      const reach = (notches: number): number =>
        Math.sign(notches) * Math.max(1, Math.abs(notches)) * NOTCH_SHARE * geometry.input.height;
      const to = nearestPixel(from.x - reach(horizontal), from.y - reach(vertical), geometry.input);
      await this.#route.send(
        channel,
        (open) => open.wheel(from, geometry.input, horizontal, vertical),
        (shell) => shell.scroll(from, to, signal),
      );
    }, signal);
  }

  key(keyCode: number, { phase, meta = 0, signal }: KeyOptions = {}): Promise<void> {
    return this.#route.inOrder(async () => {
      const channel = await this.#route.channel({ simple: !phase && !meta, signal });
      if (!channel && phase === 'up') return;
      signal?.throwIfAborted();
      if (channel && phase === 'down') this.#heldKeys.add(keyCode);
      else this.#heldKeys.delete(keyCode);
      await this.#route.send(
        channel,
        (open) => open.key(keyCode, phase ? [phase] : ['down', 'up'], meta),
        (shell) => shell.key(keyCode, meta, signal),
      );
    }, signal);
  }

  /** Sends exactly this text, or refuses before anything is typed or erased. */
  text(text: string, options: TextOptions = {}): Promise<TypingRoute> {
    return this.#route.inOrder(async () => {
      requireSendable(text);
      if (text === '' && !options.replacing) return 'keys';
      const { secret, field } = options;
      if (options.replacing && !secret) this.#cover.replacing(text);
      const isByHand = secret === undefined && field === undefined;
      const end =
        secret && text.trim() !== ''
          ? this.#cover.typing(text, field)
          : isByHand && this.#cover.typingByHand(text);
      return this.typist.type(text, options).finally(end || null);
    }, options.signal);
  }

  /** Puts back what the clipboard held before text was pasted. */
  returnClipboard(): Promise<void> {
    return this.#route.inOrder(() => this.#clipboard.giveBack());
  }

  /** Null when the clipboard holds no text. */
  readClipboard(): Promise<string | null> {
    return this.#route.inOrder(() => this.#clipboard.read());
  }

  writeClipboard(text: string): Promise<void> {
    return this.#route.inOrder(() => this.#clipboard.write(text));
  }

  async rotate(): Promise<void> {
    const { rotation, displayId } = (await this.#tracker.current()).geometry;
    const turned = rotation % 2 === 0 ? 1 : 0;
    // It may wait for a dump, and touches go on meanwhile.
    const refusal = await this.#device.turn(turned, displayId).catch((error: unknown) => error);
    if (refusal === undefined) return this.#route.noteInput();
    if (toErrorInfo(refusal).code !== 'refused') throw refusal;
    // scrcpy works on any version, but leaves auto-rotate as it is, and could not turn back to 180° or 270°.
    if (rotation > 1 || displayId !== 0) throw refusal;
    const { memory } = this.#device;
    const before = memory.value.turned;
    await memory.update({ turned: before?.to === rotation ? null : { to: turned, pid: process.pid } });
    if (await this.#rotateByScrcpy()) return;
    await memory.update({ turned: before });
    throw refusal;
  }

  /** Undoes a rotation by scrcpy, which no shell command can, unless the screen has been turned since. */
  async turnBack(whose: 'mine' | 'left over', after?: Promise<void>): Promise<void> {
    const { memory } = this.#device;
    const { turned } = memory.value;
    if (!turned || (whose === 'mine' ? turned.pid !== process.pid : isRunning(turned.pid))) return;
    await after;
    const { rotation } = (await this.#tracker.reread()).geometry;
    if (rotation !== turned.to || (await this.#rotateByScrcpy())) await memory.update({ turned: null });
  }

  #rotateByScrcpy(): Promise<boolean> {
    return this.#route.inOrder(async () => {
      const channel = await this.#route.anyChannel();
      if (channel) await this.#route.sendByScrcpy(channel, (open) => open.rotate());
      return !!channel;
    });
  }

  /** Also releases held keys. Fingers that cannot be reached now are lifted when the device is back. */
  liftFingers(reason?: Error): Promise<void> {
    this.#gesture?.abort(reason);
    return this.#route.inOrder(() => this.#lift());
  }

  /** Ends whatever was begun in an earlier geometry. */
  endStale(epoch: number): void {
    this.#gesture?.abort(staleError());
    void this.#route.inOrder(async () => {
      if ([...this.#drags.values()].some((drag) => drag.epoch !== epoch)) await this.#lift();
    });
  }

  async #press(finger: number, point: Point<'input'>, at: number, options: InputOptions): Promise<void> {
    const channel = await this.#route.channel({ signal: options.signal });
    const { geometry } = await this.#tracker.current();
    const pixel = pixelOn(point, geometry, options);
    if (this.#drags.has(finger)) await this.#lift();
    if (!channel && this.#drags.size > 0) {
      this.#drags.clear();
      throw this.#route.unavailable('A gesture of several fingers');
    }
    if (channel) {
      this.#route.noteInput();
      await this.#fingers.send(channel, [{ phase: 'down', finger, point: pixel }], geometry.input);
    }
    this.#drags.set(finger, { epoch: geometry.epoch, channel, path: [{ point: pixel, at }] });
  }

  async #play(
    channel: ControlChannel,
    paths: Path[],
    geometry: DisplayGeometry,
    stop?: AbortSignal,
  ): Promise<void> {
    this.#gesture = new AbortController();
    const signal = AbortSignal.any([this.#gesture.signal, ...(stop ? [stop] : [])]);
    let began = performance.now();
    try {
      for (const { at, ...touch } of timeline(paths, geometry.input)) {
        const early = began + at - performance.now();
        if (early >= 1) await pause(early, signal);
        // Catching up in a burst would read as a fling, so a late gesture takes longer instead.
        else if (early < -50) began -= early;
        await this.#tracker.latest();
        signal.throwIfAborted();
        await this.#fingers.send(channel, [touch], geometry.input);
      }
    } finally {
      this.#gesture = undefined;
      await this.#lift();
    }
  }

  async #lift(): Promise<void> {
    this.#drags.clear();
    const screen = this.#tracker.known?.geometry.input;
    if (!this.#fingers.any && this.#heldKeys.size === 0) return;
    try {
      const channel = await this.#route.anyChannel();
      if (!channel) return;
      if (screen) await this.#fingers.lift(channel, screen);
      for (const keyCode of this.#heldKeys) await channel.key(keyCode, ['up'], 0);
      this.#heldKeys.clear();
    } catch (error) {
      // They stay noted, and are lifted before the next touch or when the device is back.
      logFailure('lift fingers', error);
    }
  }
}
