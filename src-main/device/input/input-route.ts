import pLimit from 'p-limit';
import type { DeviceLink } from '@main/adb/device-link';
import { disconnectedError } from '@main/adb/problems';
import { unless } from '@main/support/waiting';
import type { ControlChannel } from '@main/mirror/control-channel';
import { ControlServer } from '@main/mirror/control-server';
import type { VideoFeed } from '@main/mirror/video-feed';
import { TapscopeError, type ErrorCode } from '@shared/errors';
import type { Point } from '@shared/geometry/spaces';
import type { Timeline } from '../screen/timeline';
import { markingInterruption } from './interrupted';
import { deniedError, ShellInput } from './shell-input';

/** Input is never acknowledged. The first through each server waits this long for a refusal in its log. */
const REFUSAL_MS = 80;

/** Puts input in order, and chooses between scrcpy and the `input` command for each piece. */
export class InputRoute {
  readonly shell: ShellInput;
  readonly #adb: DeviceLink;
  readonly #video: VideoFeed;
  readonly #timeline: Timeline;
  readonly #server: ControlServer;
  readonly #queue = pLimit(1);
  #proven: ControlChannel | undefined;
  #warm = false;
  #denied = false;

  constructor(adb: DeviceLink, displayId: number, video: VideoFeed, timeline: Timeline) {
    this.#timeline = timeline;
    this.#adb = adb;
    this.#video = video;
    this.shell = new ShellInput(adb, displayId);
    this.#server = new ControlServer(adb, displayId);
    this.#server.denials.listen(() => (this.#denied = true));
    video.retries.listen(() => this.#server.retry());
  }

  /** Starts both servers, so that later input costs one packet. */
  warm(): void {
    this.#warm = true;
    this.#video.track();
    if (this.#adb.connected) void this.#server.channel();
  }

  inOrder<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#queue(() => {
      signal?.throwIfAborted();
      return work();
    });
  }

  /**
   * Null means the `input` command. It takes the first simple input of a process, being quicker than starting
   * a server for one tap, and all input after a refusal, since it alone tells whether that still holds.
   */
  async channel({
    simple = false,
    signal,
  }: { simple?: boolean; signal?: AbortSignal } = {}): Promise<ControlChannel | null> {
    if (this.#denied) return null;
    if (simple && !this.#warm) {
      this.#warm = true;
      return null;
    }
    return this.anyChannel(signal);
  }

  async anyChannel(signal?: AbortSignal): Promise<ControlChannel | null> {
    if (!this.#adb.connected) throw disconnectedError(this.#adb.serial);
    this.warm();
    return unless(this.#server.channel(), signal);
  }

  /** The error for what only scrcpy can do. */
  unavailable(what: string, code: ErrorCode = 'unsupported'): TapscopeError {
    if (this.#denied) return deniedError();
    const { failure } = this.#server;
    return new TapscopeError(
      code,
      `${what} needs scrcpy, which does not run here${failure ? ` (${failure.replace(/\.$/, '')})` : ''}.`,
      {
        cure:
          code === 'text-refused'
            ? 'Nothing was typed. Plain ASCII on one line works without it.'
            : undefined,
      },
    );
  }

  noteInput(tap?: Point<'input'>): void {
    this.#timeline.inputBegan(tap);
    this.#video.expectFrame();
  }

  throwIfDenied(): void {
    if (this.#denied) throw deniedError();
  }

  /** Sends by the chosen way. The stream is told before and after, as a picture from either side is old. */
  async send(
    channel: ControlChannel | null,
    byScrcpy: (channel: ControlChannel) => Promise<void>,
    byShell: (shell: ShellInput) => Promise<void>,
    tap?: Point<'input'>,
  ): Promise<void> {
    if (channel) return this.sendByScrcpy(channel, byScrcpy, tap);
    this.noteInput(tap);
    await markingInterruption(this.#adb, () => byShell(this.shell));
    this.#timeline.inputEnded();
    this.#denied = false;
  }

  async sendByScrcpy(
    channel: ControlChannel,
    send: (channel: ControlChannel) => Promise<void>,
    tap?: Point<'input'>,
  ): Promise<void> {
    this.noteInput(tap);
    await markingInterruption(this.#adb, () => send(channel));
    this.#timeline.inputEnded();
    if (this.#proven === channel) return;
    await this.#server.denials.until(() => this.#denied, REFUSAL_MS, channel.ended);
    this.throwIfDenied();
    this.#proven = channel;
  }

  close(): Promise<void> {
    return this.#server.close();
  }
}
